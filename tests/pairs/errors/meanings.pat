// patc: check

def llvm.amdgcn.lerb(a, b, c) = add(a, add(b, c))
def llvm.amdgcn.lerp(a, b) = add(a, b)
def llvm.amdgcn.readfirstlane(a) = a
