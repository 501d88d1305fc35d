//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// A prefetch never faults, so blocks outside the run need no check.

// func PrefetchLines(l *Lines, hashes []uint64)
TEXT ·PrefetchLines(SB), NOSPLIT, $0-32
	MOVQ  l+0(FP), BX
	MOVQ  Lines_Words(BX), DI
	MOVQ  Lines_First(BX), AX
	SHLQ  $6, AX
	SUBQ  AX, DI
	MOVQ  Lines_Total(BX), BX
	MOVQ  hashes_base+8(FP), SI
	MOVQ  hashes_len+16(FP), CX
	LEAQ  (SI)(CX*8), SI
	NEGQ  CX
	JZ    done

loop:
	MOVQ       (SI)(CX*8), AX
	MULQ       BX
	SHLQ       $6, DX
	PREFETCHT0 (DI)(DX*1)
	INCQ       CX
	JNZ        loop

done:
	RET

// func prefetchKeys(keys unsafe.Pointer, stride, n int)
TEXT ·prefetchKeys(SB), NOSPLIT, $0-24
	MOVQ keys+0(FP), SI
	MOVQ stride+8(FP), DX
	MOVQ n+16(FP), CX

loop:
	MOVQ       (SI), AX
	MOVQ       8(SI), BX
	PREFETCHT0 (AX)
	PREFETCHT0 -1(AX)(BX*1)
	PREFETCHT0 3072(SI)
	ADDQ       DX, SI
	DECQ       CX
	JNZ        loop
	RET
