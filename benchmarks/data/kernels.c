/* Small kernels of the kinds that the vectorizers meet. `python -m benchmarks.kernels` judges what opt makes of each. */
typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;

struct rgb { u8 r, g, b; };
struct point { int x, y; };
struct span { int *data; int length; };
struct node { struct node *next; int value; };

static const u8 nibble_bits[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
static const char digits[] = "0123456789abcdef";
int totals[64];
void report(int);

/* Sums */
int sum(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
u64 sum_range(const u32 *p, const u32 *end) { u64 s = 0; while (p != end) s += *p++; return s; }
int dot(const short *a, const short *b, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
int sum_positive(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) if (a[i] > 0) s += a[i]; return s; }
int sum_strided(const int *a, long stride, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i * stride]; return s; }
void prefix_sum(u32 *a, int n) { for (int i = 1; i < n; i++) a[i] += a[i - 1]; }
int sum_span(const struct span *s) { int t = 0; for (int i = 0; i < s->length; i++) t += s->data[i]; return t; }
int sum_list(const struct node *n, int most) { int s = 0; for (; n && most--; n = n->next) s += n->value; return s; }
void add_to_totals(const int *a) { for (int i = 0; i < 64; i++) totals[i] += a[i]; }
float sum_floats(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }

/* Searches */
int maximum(const int *a, int n) { int m = a[0]; for (int i = 1; i < n; i++) m = a[i] > m ? a[i] : m; return m; }
int find(const int *a, int n, int key) { for (int i = 0; i < n; i++) if (a[i] == key) return i; return -1; }
int find_last(const int *a, int n, int key) { int at = -1; for (int i = 0; i < n; i++) if (a[i] == key) at = i; return at; }
const u8 *find_byte(const u8 *p, const u8 *end, u8 c) { while (p < end && *p != c) p++; return p; }
u64 length(const char *s) { const char *p = s; while (*p > ' ') p++; return p - s; }
int count_equal(const u8 *a, const u8 *b, int n) { int c = 0; for (int i = 0; i < n; i++) c += a[i] == b[i]; return c; }
int bisect(const int *a, int n, int key) {
  int low = 0;
  while (low < n) { int mid = low + (n - low) / 2; if (a[mid] < key) low = mid + 1; else n = mid; }
  return low;
}

/* Filters and moves */
void axpy(float *y, const float *x, float a, int n) { for (int i = 0; i < n; i++) y[i] += a * x[i]; }
void add_arrays(u32 *restrict c, const u32 *a, const u32 *b, u64 n) { for (u64 i = 0; i < n; i++) c[i] = a[i] + b[i]; }
void smooth(u8 *to, const u8 *a, int n) { for (int i = 1; i + 1 < n; i++) to[i] = (a[i - 1] + 2 * a[i] + a[i + 1]) >> 2; }
void fir4(int *to, const short *a, const short *k, int n) {
  for (int i = 0; i < n; i++) { int s = 0; for (int j = 0; j < 4; j++) s += a[i + j] * k[j]; to[i] = s; }
}
int keep_odd(int *to, const int *a, int n) { int k = 0; for (int i = 0; i < n; i++) if (a[i] & 1) to[k++] = a[i]; return k; }
void clip_in_place(short *a, int n) { for (int i = 0; i < n; i++) if (a[i] < 0) a[i] = 0; }
void reverse(u16 *a, int n) { for (int i = 0, j = n - 1; i < j; i++, j--) { u16 t = a[i]; a[i] = a[j]; a[j] = t; } }
void gather(int *to, const int *a, const int *at, int n) { for (int i = 0; i < n; i++) to[i] = a[at[i]]; }
void clear(u64 *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
void copy_points(struct point *to, const struct point *a, int n) { for (int i = 0; i < n; i++) to[i] = a[i]; }
void report_large(const int *a, int n) { for (int i = 0; i < n; i++) if (a[i] > 30) report(i); }

/* Pixels */
void gray(u8 *to, const struct rgb *p, int n) { for (int i = 0; i < n; i++) to[i] = (77 * p[i].r + 150 * p[i].g + 29 * p[i].b) >> 8; }
void blend(u8 *to, const u8 *a, u8 alpha, int n) { for (int i = 0; i < n; i++) to[i] = (to[i] * (255 - alpha) + a[i] * alpha) / 255; }
void brighten(u8 *a, u8 by, int n) { for (int i = 0; i < n; i++) { int v = a[i] + by; a[i] = v > 255 ? 255 : v; } }
void swap_red_blue(u32 *a, int n) { for (int i = 0; i < n; i++) a[i] = (a[i] & 0xff00ff00) | (a[i] >> 16 & 255) | (a[i] & 255) << 16; }
void histogram(u32 *bins, const u8 *a, int n) { for (int i = 0; i < n; i++) bins[a[i]]++; }
void invert_rows(u8 *a, int width, int height, int pitch) {
  for (int y = 0; y < height; y++) for (int x = 0; x < width; x++) a[y * pitch + x] ^= 255;
}

/* Codecs */
int sad8x8(const u8 *a, const u8 *b, int pitch) {
  int s = 0;
  for (int y = 0; y < 8; y++, a += pitch, b += pitch) for (int x = 0; x < 8; x++) s += a[x] > b[x] ? a[x] - b[x] : b[x] - a[x];
  return s;
}
void hadamard4(short *a) {
  int t[4] = {a[0] + a[1], a[0] - a[1], a[2] + a[3], a[2] - a[3]};
  a[0] = t[0] + t[2]; a[1] = t[1] + t[3]; a[2] = t[0] - t[2]; a[3] = t[1] - t[3];
}
void delta(s8 *to, const s8 *a, int n) { s8 last = 0; for (int i = 0; i < n; i++) { s8 v = a[i]; to[i] = v - last; last = v; } }
void to_hex(char *to, const u8 *a, int n) { for (int i = 0; i < n; i++) { to[2 * i] = digits[a[i] >> 4]; to[2 * i + 1] = digits[a[i] & 15]; } }
int count_bits(const u8 *a, int n) { int c = 0; for (int i = 0; i < n; i++) c += nibble_bits[a[i] & 15] + nibble_bits[a[i] >> 4]; return c; }
u32 crc(const u8 *a, int n) {
  u32 c = ~0u;
  for (int i = 0; i < n; i++) { c ^= a[i]; for (int k = 0; k < 8; k++) c = c >> 1 ^ (c & 1 ? 0xedb88320 : 0); }
  return ~c;
}
