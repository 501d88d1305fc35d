//go:build !purego

#include "textflag.h"

DATA lineEnds<>+0(SB)/2, $0x0d0a
GLOBL lineEnds<>(SB), RODATA|NOPTR, $2

// The bytes 0 to 63.
DATA offsets<>+0(SB)/8, $0x0706050403020100
DATA offsets<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA offsets<>+16(SB)/8, $0x1716151413121110
DATA offsets<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA offsets<>+32(SB)/8, $0x2726252423222120
DATA offsets<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA offsets<>+48(SB)/8, $0x3736353433323130
DATA offsets<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL offsets<>(SB), RODATA|NOPTR, $64

#define pRoom DI
#define pText SI
#define size  CX
#define at    AX
#define mask  BX
#define marks DX
#define found R8

// MATCH sets a bit of dst for each mark among 32 bytes.
#define MATCH(offset, dst) \
	VMOVDQU   offset(pText)(at*1), Y4 \
	VPCMPEQB  Y4, Y0, Y5              \
	VPCMPEQB  Y4, Y1, Y6              \
	VPCMPEQB  Y4, Y2, Y7              \
	VPCMPEQB  Y4, Y3, Y4              \
	VPOR      Y5, Y6, Y5              \
	VPOR      Y7, Y4, Y4              \
	VPOR      Y5, Y4, Y4              \
	VPMOVMSKB Y4, dst

// EMIT moves the lowest mark of mask to the room. With none left, it writes a spare entry.
#define EMIT(offset) \
	TZCNTQ mask, R9   \
	BLSRQ  mask, mask \
	ADDL   at, R9     \
	MOVW   R9, offset(R10)

// func scanAVX2(room *Marks, text []byte, delimiter, quote byte) int
TEXT ·scanAVX2(SB), NOSPLIT, $0-48
	MOVQ         room+0(FP), pRoom
	MOVQ         text_base+8(FP), pText
	MOVQ         text_len+16(FP), size
	VPBROADCASTB lineEnds<>+0(SB), Y0
	VPBROADCASTB lineEnds<>+1(SB), Y1
	VPBROADCASTB delimiter+32(FP), Y2
	VPBROADCASTB quote+33(FP), Y3
	XORL         at, at
	XORL         marks, marks
	JMP          test

run:
	MATCH(0, mask)
	MATCH(32, R9)
	SHLQ    $32, R9
	ORQ     R9, mask
	POPCNTQ mask, found
	LEAQ    (pRoom)(marks*2), R10
	ADDQ    found, marks

	// Four marks at a time, so that the branch is the same for most runs.
emit:
	EMIT(0)
	EMIT(2)
	EMIT(4)
	EMIT(6)
	ADDQ $8, R10
	SUBQ $4, found
	JG   emit
	ADDQ $64, at

test:
	CMPQ at, size
	JB   run
	MOVQ marks, ret+40(FP)
	VZEROUPPER
	RET

#define zOffsets Z8
#define zAt      Z9
#define zRun     Z10

// func scanAVX512(room *Marks, text []byte, delimiter, quote byte) int
TEXT ·scanAVX512(SB), NOSPLIT, $0-48
	MOVQ         room+0(FP), pRoom
	MOVQ         text_base+8(FP), pText
	MOVQ         text_len+16(FP), size
	VPBROADCASTB lineEnds<>+0(SB), Z0
	VPBROADCASTB lineEnds<>+1(SB), Z1
	VPBROADCASTB delimiter+32(FP), Z2
	VPBROADCASTB quote+33(FP), Z3
	VMOVDQU64    offsets<>(SB), zOffsets
	VPXORQ       zAt, zAt, zAt
	MOVL         $64, at
	VPBROADCASTW at, zRun
	XORL         at, at
	XORL         marks, marks
	JMP          test

run:
	// Each comparison keeps the bytes that those before it did not match.
	VMOVDQU64     (pText)(at*1), Z4
	VPCMPB        $4, Z4, Z0, K1
	VPCMPB        $4, Z4, Z1, K1, K1
	VPCMPB        $4, Z4, Z2, K1, K1
	VPCMPB        $4, Z4, Z3, K1, K1
	KNOTQ         K1, K1
	KMOVQ         K1, mask
	POPCNTQ       mask, found
	VMOVDQA64     zOffsets, Z4
	VPCOMPRESSB   zOffsets, K1, Z4
	VPMOVZXBW     Y4, Z5
	VPADDW        zAt, Z5, Z5
	VMOVDQU64     Z5, (pRoom)(marks*2)
	CMPQ          found, $32
	JBE           next
	VEXTRACTI64X4 $1, Z4, Y4
	VPMOVZXBW     Y4, Z5
	VPADDW        zAt, Z5, Z5
	VMOVDQU64     Z5, 64(pRoom)(marks*2)

next:
	ADDQ   found, marks
	VPADDW zRun, zAt, zAt
	ADDQ   $64, at

test:
	CMPQ at, size
	JB   run
	MOVQ marks, ret+40(FP)
	VZEROUPPER
	RET
