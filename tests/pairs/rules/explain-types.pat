rule r { zext(x) => if width(x) > 8 then x else 0 }
