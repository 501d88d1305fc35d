//go:build !amd64 || purego

package kernel

func (Set) decodeHex(dst, text []byte) bool { return decodeHexPlain(dst, text) }
