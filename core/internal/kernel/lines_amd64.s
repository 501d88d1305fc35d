//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define words  DI
#define blocks R8
#define first  R9
#define total  DX
#define hash   SI
#define count  CX
#define answer R10
#define block  AX

// EACH_HASH runs BODY with block set to the byte offset of each hash's block.
// count runs from minus the number of hashes up to zero.
#define EACH_HASH(BODY) \
	MOVQ  l+0(FP), AX               \
	MOVQ  Lines_Words(AX), words    \
	MOVQ  Lines_Words+8(AX), blocks \
	SHRQ  $3, blocks                \
	MOVQ  Lines_First(AX), first    \
	MOVQ  Lines_Total(AX), total    \
	MOVQ  hashes_base+8(FP), hash   \
	MOVQ  hashes_len+16(FP), count  \
	LEAQ  (hash)(count*8), hash     \
	NEGQ  count                     \
	JZ    done                      \
	PCALIGN $32                     \
loop:                               \
	MULXQ (hash)(count*8), BX, block \
	SUBQ  first, block              \
	CMPQ  block, blocks             \
	JAE   next                      \
	SHLQ  $6, block                 \
	BODY                            \
next:                               \
	INCQ  count                     \
	JNZ   loop                      \
done:                               \
	VZEROUPPER

// ONE_HASH sets block as EACH_HASH does, for a run that is the whole filter.
#define ONE_HASH \
	MOVQ  l+0(FP), AX            \
	MOVQ  Lines_Words(AX), words \
	MOVQ  Lines_Total(AX), total \
	MULXQ h+8(FP), BX, block     \
	SHLQ  $6, block

#define ANSWERS \
	MOVQ found_base+32(FP), answer \
	ADDQ hashes_len+16(FP), answer

#define CONSTANTS_AVX512 \
	VMOVDQU64    ·salts(SB), Z8 \
	MOVL         $1, AX         \
	VPBROADCASTQ AX, Z9

// MASK_AVX512 leaves the hash's bits in Z0. A rotation needs no masking of its count.
#define MASK_AVX512 \
	VPMULUDQ.BCST (hash)(count*8), Z8, Z0 \
	VPSRLQ        $26, Z0, Z0             \
	VPROLVQ       Z0, Z9, Z0

#define ADD_AVX512 \
	MASK_AVX512                        \
	VPORQ     (words)(block*1), Z0, Z0 \
	VMOVDQU64 Z0, (words)(block*1)

#define HAS_AVX512 \
	MASK_AVX512                        \
	VPTESTNMQ (words)(block*1), Z0, K1 \
	KORTESTB  K1, K1                   \
	SETEQ     (answer)(count*1)

#define CONSTANTS_AVX2 \
	VMOVDQU  ·salts+0(SB), Y8   \
	VMOVDQU  ·salts+32(SB), Y9  \
	VPCMPEQQ Y10, Y10, Y10      \
	VPSRLQ   $63, Y10, Y10

// MASK_AVX2 leaves the hash's bits in Y0 and Y1.
#define MASK_AVX2(from) \
	VPBROADCASTD from, Y1            \
	VPMULLD      Y1, Y8, Y0          \
	VPMULLD      Y1, Y9, Y1          \
	VPSRLD       $26, Y0, Y0         \
	VPSRLD       $26, Y1, Y1         \
	VPSLLVQ      Y0, Y10, Y0         \
	VPSLLVQ      Y1, Y10, Y1

#define ADD_AVX2(from) \
	MASK_AVX2(from)                    \
	VPOR    (words)(block*1), Y0, Y0   \
	VPOR    32(words)(block*1), Y1, Y1 \
	VMOVDQU Y0, (words)(block*1)       \
	VMOVDQU Y1, 32(words)(block*1)

#define HAS_AVX2(from, to) \
	MASK_AVX2(from)                \
	VMOVDQU (words)(block*1), Y2   \
	VMOVDQU 32(words)(block*1), Y3 \
	VPANDN  Y0, Y2, Y0             \
	VPANDN  Y1, Y3, Y1             \
	VPOR    Y0, Y1, Y0             \
	VPTEST  Y0, Y0                 \
	SETEQ   to

// func addLinesAVX512(l *Lines, hashes []uint64)
TEXT ·addLinesAVX512(SB), NOSPLIT, $0-32
	CONSTANTS_AVX512
	EACH_HASH(ADD_AVX512)
	RET

// func hasLinesAVX512(l *Lines, hashes []uint64, found []bool)
TEXT ·hasLinesAVX512(SB), NOSPLIT, $0-56
	ANSWERS
	CONSTANTS_AVX512
	EACH_HASH(HAS_AVX512)
	RET

// func addLinesAVX2(l *Lines, hashes []uint64)
TEXT ·addLinesAVX2(SB), NOSPLIT, $0-32
	CONSTANTS_AVX2
	EACH_HASH(ADD_AVX2((hash)(count*8)))
	RET

// func hasLinesAVX2(l *Lines, hashes []uint64, found []bool)
TEXT ·hasLinesAVX2(SB), NOSPLIT, $0-56
	ANSWERS
	CONSTANTS_AVX2
	EACH_HASH(HAS_AVX2((hash)(count*8), (answer)(count*1)))
	RET

// func addLineAVX2(l *Lines, h uint64)
TEXT ·addLineAVX2(SB), NOSPLIT, $0-16
	ONE_HASH
	CONSTANTS_AVX2
	ADD_AVX2(h+8(FP))
	VZEROUPPER
	RET

// func hasLineAVX2(l *Lines, h uint64) bool
TEXT ·hasLineAVX2(SB), NOSPLIT, $0-17
	ONE_HASH
	CONSTANTS_AVX2
	HAS_AVX2(h+8(FP), ret+16(FP))
	VZEROUPPER
	RET
