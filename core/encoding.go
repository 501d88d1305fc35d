package core

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/umbel/umbel/core/internal/kernel"
)

// An Encoding says which bytes are hashed for the text of a key.
type Encoding uint8

// The encodings. Integers are written in decimal and hashed as little-endian two's complement.
const (
	Text  Encoding = iota // the bytes as they are, valid UTF-8 or not
	Hex                   // the bytes that pairs of hex digits spell, in either case
	Int64                 // -2^63 to 2^64-1; a number past 2^63-1 is the negative one with its bits
	Int32                 // -2^31 to 2^31-1
	UTF16                 // UTF-8 text as little-endian UTF-16

	// Unrecorded is the encoding of a filter read from another library's file.
	// It merges and counts, but takes no keys before [Filter.SetEncoding].
	Unrecorded
)

var encodingNames = [...]string{"text", "hex", "int64", "int32", "utf16", "unrecorded"}

func (e Encoding) String() string {
	if e > Unrecorded {
		return "encoding " + strconv.Itoa(int(e))
	}
	return encodingNames[e]
}

// UnmarshalText reads "text", "hex", "int64", "int32" or "utf16".
func (e *Encoding) UnmarshalText(name []byte) error {
	for each := Text; each < Unrecorded; each++ {
		if strings.EqualFold(string(name), each.String()) {
			*e = each
			return nil
		}
	}
	return invalid(quote(name) + " is not a key encoding; they are " + Line.keyChoices())
}

// WithEncoding returns p with the key encoding that another library's file leaves out.
// If p has an encoding already, it is an error to name a different one.
func (p Params) WithEncoding(keys Encoding, trim bool) (Params, error) {
	switch {
	case p.Keys == Unrecorded:
		p.Keys, p.Trim = keys, trim
	case keys != p.Keys:
		return p, kindError{ErrEncoding, "the filter holds " + p.Keys.String() + " keys, not " + keys.String()}
	case trim && !p.Trim:
		return p, kindError{ErrEncoding, "the filter was built without trimming, so its keys may have space around them"}
	}
	return p, p.Validate()
}

func (e Encoding) integer() bool { return e == Int64 || e == Int32 }

// decode appends the bytes to hash for a Hex or UTF16 key, or gives the reason it cannot.
func (e Encoding) decode(dst, text []byte) (_ []byte, reason string) {
	if e == UTF16 {
		return appendUTF16(dst, text)
	}
	dst, ok := kernel.Active.AppendHex(dst, text)
	if !ok {
		return nil, "is not hex: it must be pairs of the digits 0-9 and a-f"
	}
	return dst, ""
}

func appendUTF16(dst, text []byte) (_ []byte, reason string) {
	for len(text) > 0 {
		if c := text[0]; c < utf8.RuneSelf {
			dst, text = append(dst, c, 0), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		if size == 1 {
			return nil, "is not UTF-8, so it has no UTF-16 form"
		}
		if r > math.MaxUint16 {
			var high rune
			high, r = utf16.EncodeRune(r)
			dst = binary.LittleEndian.AppendUint16(dst, uint16(high))
		}
		dst, text = binary.LittleEndian.AppendUint16(dst, uint16(r)), text[size:]
	}
	return dst, ""
}

// parse reads an Int64 or Int32 key, sign-extended.
func (e Encoding) parse(text []byte) (_ uint64, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	n, ok := kernel.ParseDecimal(text)
	switch {
	case e == Int32 && negative:
		return -n, ok && n <= 1<<31
	case e == Int32:
		return n, ok && n < 1<<31
	case negative:
		return -n, ok && n <= 1<<63
	}
	return n, ok
}
