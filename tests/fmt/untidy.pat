

// Every form of the grammar, written carelessly. It need only parse.
use   std.prelude use "with // slashes, and commas.pat"   // why



/// Docs stay above their item.   
pattern not( x, )=xor(x,-1)
def signs(x)=- 1:i8 - -1 - - x+ !!x*-(0x1e - 3)/1e-3
def nothing( )=poison
def resize_by_a_name_too_long_for_one_line(value,Type)=if width(value)<width(Type) then zext(value):Type else if width(value)>width(Type) then trunc(value):Type else value
rule add_zero{
  add(x,0)
  =>x
}
rule guarded for amdgpu{m@mul(x,const c)if is_power_of_two(c)let by=log2(c)=>shl[nuw from m&m,nsw](x,by)}
rule sets{{op:and,or,}(llvm.{umin,umax}(x,y,),..)=>op(x,y)}
rule believed for spirv trusted "the reason is long enough that the heading of this rule cannot stay on a single line at all" {load(p)=>load(p)}
rule short trusted "why" {x=>x}
rule long_terms {

    first_operation_with_a_long_name(first_operand, second_operand) | second_operation_with_a_long_name(first_operand, second_operand)
    if uniform(first_operand) && (divergent(second_operand) || one_use(second_operand)) && max_unsigned(first_operand) < 1 << 32
    let mask = [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37]
    let pair = insertelement(insertelement(poison: vector(2, i32), first_operand_once_more, 0), second_operand_once_more, 1)

    // The result.
    => shufflevector(insertelement(insertelement(poison: vector(2, i32), first_operand_once_more, 0), second_operand, 1), pair, mask)

}
rule changes{a@load(p)=>a with{p:q,}}
rule many_changes{a@store(value,pointer)=>a with{value:freeze(extractelement(a_long_name_for_a_vector,0)),pointer:getelementptr[i8,inbounds from a](pointer,4)}}
rule uses{slot@alloca(T)=>variable v:T,w:T in each   use
of slot{

load(slot)=>v,// the whole


store(x,slot) if one_use(x) let y=x=>v=y;w=y,
llvm.lifetime.{start,end}(slot)=>erase // no comma
}}
rule commented { // opens
    add( // left
        x // then a comma
        ,
        // right
        y
        // last
    ): // type
    i32
    => x // result
    // closes
} // after
def halves(x)=let(lo,hi)=(x%2,x/2)in if all(i in 0..2,i<hi)then(lo,fold(i in 0..hi,sum=0,sum+i))else fail
rule edges{add(p@phi(..),y)=>phi(v in p,add(v,y))}
rule shared{slot@alloca(T)=>variable v:T in each use of slot{if lanes(T)==1{load(slot)=>v,store(x,slot)=>v=x}}}
// The end.

