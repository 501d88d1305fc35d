package main

import (
	"encoding/binary"
	"strconv"
	"unsafe"
)

// A shape spells the keys of one kind, each from its number.
type shape struct {
	name  string
	spell func(dst []byte, i uint64) []byte // appends
}

// Members are numbered from 0. No filter holds the numbers from firstStranger on.
const firstStranger = 1 << 40

var (
	short = shape{"16-byte", func(dst []byte, i uint64) []byte { return appendHex(dst, mix(i)) }}

	uuids = shape{"UUID", func(dst []byte, i uint64) []byte {
		var room [32]byte
		h := appendHex(appendHex(room[:0], mix(i)), mix(^i))
		for _, group := range [][]byte{h[:8], h[8:12], h[12:16], h[16:20]} {
			dst = append(append(dst, group...), '-')
		}
		return append(dst, h[20:]...)
	}}

	raw8    = shape{"8-byte", func(dst []byte, i uint64) []byte { return binary.LittleEndian.AppendUint64(dst, mix(i)) }}
	decimal = shape{"decimal", func(dst []byte, i uint64) []byte { return strconv.AppendUint(dst, mix(i)>>1, 10) }}
	sorted  = shape{"sorted", func(dst []byte, i uint64) []byte { return strconv.AppendUint(dst, 1e7+i, 10) }}
	accents = shape{"non-ASCII", func(dst []byte, i uint64) []byte { return appendHex(append(dst, "smørrebrød-日本-"...), mix(i)) }}
	hundred = shape{"100-byte", func(dst []byte, i uint64) []byte { return appendPadded(dst, i, 100) }}
	kilo    = shape{"1 kB", func(dst []byte, i uint64) []byte { return appendPadded(dst, i, 1000) }}
	mixed   = shape{"8- to 64-byte", func(dst []byte, i uint64) []byte { return appendPadded(dst, i, 8+int(mix(^i)%57)) }}

	// repeated has a thousand different members.
	repeated = shape{"repeated", func(dst []byte, i uint64) []byte {
		if i < firstStranger {
			i = mix(i) % 1000
		}
		return appendHex(dst, mix(i))
	}}
)

// mix scatters numbers and never gives two the same result. It is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func appendHex(dst []byte, x uint64) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(dst, hexDigits(x>>32)), hexDigits(x&0xffffffff))
}

// hexDigits spells the eight nibbles of x at once. Filling the large filters is mostly this.
func hexDigits(x uint64) uint64 {
	const ones = 0x0101010101010101
	x = (x | x<<16) & 0x0000ffff0000ffff
	x = (x | x<<8) & 0x00ff00ff00ff00ff
	x = (x | x<<4) & (15 * ones)
	letters := (x + 6*ones) >> 4 & ones
	return x + '0'*ones + ('a'-'0'-10)*letters
}

func appendPadded(dst []byte, i uint64, length int) []byte {
	end := len(dst) + length
	for x := mix(i); len(dst) < end; x++ {
		dst = appendHex(dst, x)
	}
	return dst[:end]
}

// keys returns the keys number(0) to number(n-1), laid end to end in memory.
func (s shape) keys(n int, number func(i uint64) uint64) []string {
	text := make([]byte, 0, n*s.length())
	ends := make([]int, n)
	for i := range ends {
		text = s.spell(text, number(uint64(i)))
		ends[i] = len(text)
	}
	keys, all, start := make([]string, n), unsafe.String(&text[0], len(text)), 0
	for i, end := range ends {
		keys[i], start = all[start:end], end
	}
	return keys
}

func (s shape) length() int { return len(s.spell(nil, 0)) }

func from(first int) func(uint64) uint64 {
	return func(i uint64) uint64 { return uint64(first) + i }
}

func stranger(i uint64) uint64 { return firstStranger + i }

// blend draws from n members with the given chance, and otherwise from strangers.
func blend(n int, chance float64) func(uint64) uint64 {
	return func(i uint64) uint64 {
		if float64(mix(^i)>>11) < chance*(1<<53) {
			return mix(i) % uint64(n)
		}
		return stranger(i)
	}
}

func (s shape) members(n int) []string {
	return shared(func() []string { return s.keys(n, from(0)) }, s.name, "members", n)
}

// strangers returns enough absent keys to measure a rate of 1% to within 1% of itself, or fewer if they are long.
func (s shape) strangers() []string {
	return shared(func() []string { return s.keys(sized(min(1e6, 1e8/s.length())), stranger) }, s.name, "strangers")
}

// bytesOf spares peers that take a []byte the cost of a conversion.
func bytesOf(key string) []byte { return unsafe.Slice(unsafe.StringData(key), len(key)) }
