/* What applications do between two ranks, in a process that has what theirs have open: a window, a file and a standing
 * receive. The buffers come from malloc. What is sent has just been written, and what arrives is read. */
#include "timing.h"

enum { FACES = 6, LONGEST = 1 << 20 };

#define WORLD MPI_COMM_WORLD

static char *out, *in;
static int other;
static MPI_Win window;
static MPI_Request persistent;

static void write_out(int bytes) {
  static int turn;
  memset(out, ++turn % 64, bytes);
}

static void read_in(int bytes) {
  for (int at = 0; at < bytes; at += 64) (void)((volatile char *)in)[at];
}

static void send_back_and_forth(int bytes, int must_probe) {
  for (int turn = 0; turn < 2; turn++) {
    MPI_Message message;
    MPI_Status status;
    if (turn == rank) {
      write_out(bytes);
      MPI_Send(out, bytes, MPI_BYTE, other, 0, WORLD);
      continue;
    } else if (must_probe) {
      MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, &status);
      MPI_Get_count(&status, MPI_BYTE, &bytes);
      MPI_Mrecv(in, bytes, MPI_BYTE, &message, &status);
    } else {
      MPI_Recv(in, bytes, MPI_BYTE, other, 0, WORLD, &status);
    }
    read_in(bytes);
  }
}

static void message(int bytes) { send_back_and_forth(bytes, 0); }
static void probed(int bytes) { send_back_and_forth(bytes, 1); }

static void halo(int bytes) {
  MPI_Request requests[2 * FACES];
  MPI_Status statuses[2 * FACES];
  for (int face = 0; face < FACES; face++)
    MPI_Irecv(in + face * bytes, bytes, MPI_BYTE, other, face, WORLD, &requests[face]);
  write_out(FACES * bytes);
  for (int face = 0; face < FACES; face++)
    MPI_Isend(out + face * bytes, bytes, MPI_BYTE, other, face, WORLD, &requests[FACES + face]);
  MPI_Waitall(2 * FACES, requests, statuses);
  read_in(FACES * bytes);
}

static void allreduce(int bytes) {
  write_out(bytes);
  MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, WORLD);
  read_in(bytes);
}

static void allreduce_init(int bytes) {
  write_out(bytes);
  MPI_Start(&persistent);
  MPI_Wait(&persistent, MPI_STATUS_IGNORE);
}

static void reduce_bcast(int bytes) {
  write_out(bytes);
  MPI_Reduce(out, in, bytes / 8, MPI_DOUBLE, MPI_MIN, 0, WORLD);
  MPI_Bcast(in, bytes, MPI_BYTE, 0, WORLD);
}

static void transpose(int bytes) {
  write_out(2 * bytes);
  MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
  read_in(2 * bytes);
}

static void put_fence(int bytes) {
  write_out(bytes);
  MPI_Put(out, bytes, MPI_BYTE, other, 0, bytes, MPI_BYTE, window);
  MPI_Win_fence(0, window);
}

int main(int argc, char **argv) {
  MPI_Comm control;
  MPI_Request stop;
  MPI_File file;
  start(&argc, &argv);
  other = 1 - rank;
  out = calloc(LONGEST, 1);
  in = calloc(LONGEST, 1);
  measure("clean_message", message, 8, 2);

  MPI_File_open(WORLD, "application.out", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_Win_create(calloc(LONGEST, 1), LONGEST, 1, MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Comm_dup(WORLD, &control);
  MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, control, &stop);
  MPI_Allreduce_init(out, in, 1, MPI_DOUBLE, MPI_SUM, WORLD, MPI_INFO_NULL, &persistent);

  for (int bytes = 8; bytes <= LONGEST; bytes *= 32) measure("app_message", message, bytes, 2);
  measure("app_probed", probed, 128, 2);
  for (int bytes = 64; bytes <= LONGEST / FACES; bytes *= 32) measure("app_halo", halo, bytes, 1);
  for (int bytes = 8; bytes <= LONGEST; bytes *= 32) measure("app_allreduce", allreduce, bytes, 1);
  measure("app_allreduce_init", allreduce_init, 8, 1);
  measure("app_reduce_bcast", reduce_bcast, 8, 1);
  measure("app_transpose", transpose, LONGEST / 4, 1);
  measure("app_put_fence", put_fence, 4096, 1);

  MPI_Send(NULL, 0, MPI_BYTE, other, 0, control);
  MPI_Wait(&stop, MPI_STATUS_IGNORE);
  MPI_Request_free(&persistent);
  MPI_Win_free(&window);
  MPI_File_close(&file);
  return MPI_Finalize();
}
