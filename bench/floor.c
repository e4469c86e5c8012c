/* The ping-pong of messages.c with no library in its way: two copies, through a ring in shared memory. MPI only
 * provides the memory and the clock. A library that copies once can beat this on long messages. */
#include "timing.h"

enum { LONGEST = 16 << 20, SLOTS = 8, PIECE = 32 << 10 };

/* A short message shares the cache line of the number that announces it. */
static struct ring {
  struct slot {
    _Alignas(128) atomic_long number;
    char data[PIECE];
  } slots[SLOTS];
  _Alignas(128) atomic_long taken;
} *rings;

static char *out, *in;

static int piece(int left) { return left < PIECE ? left : PIECE; }

static void put(struct ring *ring, int bytes) {
  static long sent, taken;
  for (int at = 0; at < bytes; at += PIECE) {
    while (sent - taken >= SLOTS) taken = atomic_load_explicit(&ring->taken, memory_order_acquire);
    struct slot *slot = &ring->slots[sent++ % SLOTS];
    memcpy(slot->data, out + at, piece(bytes - at));
    atomic_store_explicit(&slot->number, sent, memory_order_release);
  }
}

static void take(struct ring *ring, int bytes) {
  static long taken;
  for (int at = 0; at < bytes; at += PIECE) {
    struct slot *slot = &ring->slots[taken++ % SLOTS];
    while (atomic_load_explicit(&slot->number, memory_order_acquire) != taken) __builtin_ia32_pause();
    memcpy(in + at, slot->data, piece(bytes - at));
    atomic_store_explicit(&ring->taken, taken, memory_order_release);
  }
}

static void pingpong(int bytes) {
  if (rank == 0) put(&rings[0], bytes);
  take(&rings[1 - rank], bytes);
  if (rank == 1) put(&rings[1], bytes);
}

int main(int argc, char **argv) {
  MPI_Win window;
  MPI_Aint bytes_shared;
  char *memory;
  int unit;
  start(&argc, &argv);
  out = touched(LONGEST);
  in = touched(LONGEST);
  MPI_Win_allocate_shared(rank == 0 ? 3 * sizeof *rings : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
  MPI_Win_shared_query(window, 0, &bytes_shared, &unit, &memory);
  rings = (struct ring *)(memory + -(size_t)memory % _Alignof(struct ring));
  memset(&rings[rank], 0, sizeof *rings);

  measure("pingpong", pingpong, 8, 2);
  for (int bytes = 64; bytes <= LONGEST; bytes *= 4) measure("pingpong", pingpong, bytes, 2);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
