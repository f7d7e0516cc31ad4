/* SSE2's integer instructions, at the edges of their ranges. */
#include <stdio.h>
#ifdef __SSE2__
#include <emmintrin.h>

static void show(__m128i value) { printf("%016llx %016llx\n", value[0], value[1]); }

int main(void) {
  static volatile unsigned long long words[] = {0x80007fff0001ffffULL, 0x8000800080008000ULL, 0x00ff0100ff7fff80ULL,
                                                0x0123456789abcdefULL, 0x00007fffffff8000ULL};
  static volatile long long counts[] = {0, 3, 15, 16, 31, 32, 63, 64, 256, 1LL << 32};
  for (int i = 0; i < 25; i++) {
    __m128i a = _mm_set_epi64x(words[i / 5], words[i % 5]), b = _mm_set_epi64x(words[(i + 1) % 5], words[i / 5]);
    __m128i count = _mm_set_epi64x(7, counts[i % 10]);
    int small = (int)counts[i % 9];
    __m128i results[] = {
        _mm_sll_epi16(a, count),  _mm_srl_epi32(a, count),  _mm_sra_epi16(a, count),  _mm_sll_epi64(a, count),
        _mm_slli_epi32(a, small), _mm_srli_epi64(a, small), _mm_srai_epi32(a, small), _mm_packs_epi16(a, b),
        _mm_packs_epi32(a, b),    _mm_packus_epi16(a, b),   _mm_avg_epu8(a, b),       _mm_avg_epu16(a, b),
        _mm_mulhi_epi16(a, b),    _mm_mulhi_epu16(a, b),    _mm_madd_epi16(a, b),     _mm_sad_epu8(a, b)};
    for (unsigned j = 0; j < sizeof results / sizeof *results; j++)
      show(results[j]);
    printf("%x\n", _mm_movemask_epi8(a));
  }
}
#else
int main(void) { puts("no SSE2"); }
#endif
