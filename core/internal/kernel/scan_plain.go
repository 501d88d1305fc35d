//go:build !amd64 || purego

package kernel

func (Set) scan(room *Marks, text []byte, delimiter, quote byte) int {
	return scanPlain(room, text, delimiter, quote)
}
