if exists("b:current_syntax")
  finish
endif

syntax keyword patKeyword rule def pattern param use for phase trusted if then else let is const with variable in each of from
syntax keyword patConstant true false inf nan null poison erase fail
syntax match patCall /\<\h[[:alnum:]_.]*\ze\%([([]\|\.\@<={\)/
syntax match patType /\<\%(i[1-9]\d*\|half\|bfloat\|float\|double\|ptr\|\u\w*\)\>/
syntax match patNumber /\<\d\%([eE][+-]\d\|\w\|\.\d\)*/
syntax match patKeyword /=>/
syntax match patKeyword /\<\%(all\|any\|fold\|phi\)\ze(\w\+\s\+in\>/
syntax region patString start=/"/ end=/"/ oneline
syntax match patComment "//.*" contains=@Spell

highlight default link patKeyword Keyword
highlight default link patConstant Constant
highlight default link patCall Function
highlight default link patType Type
highlight default link patNumber Number
highlight default link patString String
highlight default link patComment Comment

let b:current_syntax = "pat"
