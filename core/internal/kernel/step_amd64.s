//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "lines_amd64.h"

#define state R8
#define pHash R9
#define pKey  SI
#define later R10
#define total R11
#define i     CX
#define key   R12
#define size  R13
#define acc   R14
#define spare R15

DATA primes<>+0(SB)/8, $0x9fb21c651e98df25
DATA primes<>+8(SB)/8, $0x9e3779b185ebca87
DATA primes<>+16(SB)/8, $0x165667919e3779f9
GLOBL primes<>(SB), RODATA|NOPTR, $24

// SHIFT_XOR is acc ^= acc >> by.
#define SHIFT_XOR(by) \
	MOVQ acc, AX \
	SHRQ $by, AX \
	XORQ AX, acc

// FOLD adds the folded product of DX and AX to acc.
#define FOLD \
	MULXQ AX, AX, DX \
	XORQ  DX, AX     \
	ADDQ  AX, acc

// MIX is XXH3.mix of the 16 bytes at first and second, with the secret from byte at.
#define MIX(first, second, at) \
	MOVQ first, DX                   \
	MOVQ second, AX                  \
	XORQ (XXH3_secret+at)(state), DX   \
	XORQ (XXH3_secret+at+8)(state), AX \
	FOLD

// MIX_ENDS mixes the 16 bytes that lie in from each end of the key.
#define MIX_ENDS(in) \
	MIX((in)(key), (in+8)(key), 2*in) \
	MIX((-in-16)(key)(size*1), (-in-8)(key)(size*1), 2*in+16)

#define ARGUMENTS \
	MOVQ x+0(FP), state         \
	MOVQ l+8(FP), AX            \
	MOVQ Lines_Words(AX), words \
	MOVQ Lines_Total(AX), total \
	MOVQ hashes+16(FP), pHash   \
	MOVQ keys+24(FP), pKey      \
	MOVQ ahead+40(FP), later    \
	XORL i, i                   \
	CONSTANTS_AVX2

// FIND leaves in at the byte offset of the block of hash.
#define FIND(hash, at) \
	MOVQ  hash, DX      \
	MULXQ total, AX, at \
	SHLQ  $6, at

// STEP runs PROBE on each hash, and replaces it as hashKeysPlain would.
#define STEP(PROBE, left) \
	MOVQ       $0, left                    \
	PCALIGN    $32                         \
loop:                                      \
	MOVQ       (pKey), key                 \
	MOVQ       8(pKey), size               \
	MOVQ       (pKey)(later*1), BX         \
	PREFETCHT0 (BX)                        \
	PREFETCHT0 2048(pKey)                  \
	ADDQ       stride+32(FP), pKey         \
	LEAQ       -9(size), AX                \
	CMPQ       AX, $(16-9)                 \
	JA         other                       \
	MOVQ       (key), DX                   \
	MOVQ       -8(key)(size*1), AX         \
	XORQ       XXH3_flip9(state), DX       \
	XORQ       XXH3_flip9+8(state), AX     \
	MOVQ       DX, acc                     \
	BSWAPQ     acc                         \
	ADDQ       AX, size                    \
	ADDQ       size, acc                   \
	FOLD                                   \
avalanche:                                 \
	SHIFT_XOR(37)                          \
	IMULQ      primes<>+16(SB), acc        \
	SHIFT_XOR(32)                          \
hashed:                                    \
	FIND(acc, BX)                          \
	PREFETCHT0 (words)(BX*1)               \
	PROBE                                  \
	MOVQ       acc, (pHash)(i*8)           \
	INCQ       i                           \
	CMPQ       i, $const_StepKeys          \
	JB         loop                        \
	VZEROUPPER                             \
	RET                                    \
other:                                     \
	LEAQ       -17(size), AX               \
	CMPQ       AX, $(128-17)               \
	JA         short                       \
	PREFETCHT0 -1(BX)(size*1)              \
	MOVQ       size, acc                   \
	IMULQ      primes<>+8(SB), acc         \
	MIX_ENDS(0)                            \
	CMPQ       size, $32                   \
	JBE        avalanche                   \
	MIX_ENDS(16)                           \
	CMPQ       size, $64                   \
	JBE        avalanche                   \
	MIX_ENDS(32)                           \
	CMPQ       size, $96                   \
	JBE        avalanche                   \
	MIX_ENDS(48)                           \
	JMP        avalanche                   \
short:                                     \
	LEAQ       -4(size), AX                \
	CMPQ       AX, $(8-4)                  \
	JA         leave                       \
	MOVL       (key), acc                  \
	MOVL       -4(key)(size*1), AX         \
	SHLQ       $32, acc                    \
	ORQ        AX, acc                     \
	XORQ       XXH3_flip4(state), acc      \
	RORXQ      $(64-49), acc, AX           \
	RORXQ      $(64-24), acc, DX           \
	XORQ       AX, acc                     \
	XORQ       DX, acc                     \
	IMULQ      primes<>+0(SB), acc         \
	MOVQ       acc, AX                     \
	SHRQ       $35, AX                     \
	ADDQ       size, AX                    \
	XORQ       AX, acc                     \
	IMULQ      primes<>+0(SB), acc         \
	SHIFT_XOR(28)                          \
	JMP        hashed                      \
leave:                                     \
	XORL       acc, acc                    \
	BTSQ       i, acc                      \
	ORQ        acc, left                   \
	JMP        hashed

// ADD finds each block a turn early, for the reason given at addLinesAVX2.
#define ADD \
	FIND(8(pHash)(i*8), BX)        \
	ADD_AVX2((pHash)(i*8), spare)  \
	MOVQ BX, spare

#define HAS \
	FIND((pHash)(i*8), BX) \
	HAS_AVX2((pHash)(i*8), BX, (spare)(i*1))

// func addStepAVX2(x *XXH3, l *Lines, hashes *uint64, keys unsafe.Pointer, stride, ahead int) (left uint64)
TEXT ·addStepAVX2(SB), NOSPLIT, $0-56
	ARGUMENTS
	FIND((pHash), spare)
	STEP(ADD, left+48(FP))

// func hasStepAVX2(x *XXH3, l *Lines, hashes *uint64, keys unsafe.Pointer, stride, ahead int, found *[StepKeys]bool) (left uint64)
TEXT ·hasStepAVX2(SB), NOSPLIT, $0-64
	ARGUMENTS
	MOVQ found+48(FP), spare
	STEP(HAS, left+56(FP))
