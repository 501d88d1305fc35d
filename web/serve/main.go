// Command serve serves a directory on loopback, and prints its address.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
)

func main() {
	log.SetFlags(0)
	port := flag.String("port", "8080", "the port to try first")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: serve [-port PORT] DIRECTORY")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+*port)
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("The playground is at http://%s/ (Ctrl-C stops it)\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.FileServer(http.Dir(flag.Arg(0)))))
}
