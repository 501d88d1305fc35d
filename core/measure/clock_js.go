package measure

import "syscall/js"

// now keeps package time out of the WebAssembly module, which it would enlarge.
func now() float64 { return js.Global().Get("performance").Call("now").Float() / 1e3 }
