// What OpenCL C 3.0 adds.

typedef struct link { int value; global struct link *next; } link;
extern link second;
link first = {1, &second}, second = {2, &first};
int numbers[4] = {5, 6}, *generic_pointer = numbers + 1;
atomic_int counter = ATOMIC_VAR_INIT(40);

int next_ticket(void) { static int tickets = 10; return tickets++; }

TEST(variables) {
  first.next->next->value += one;
  CHECK(first.value == 2 && second.next == &first && *generic_pointer == 6 && numbers[one + 1] == 0);
  next_ticket();
  CHECK(next_ticket() == 11);
  CHECK(atomic_fetch_add_explicit(&counter, 2, memory_order_relaxed, memory_scope_device) == 40 && atomic_load(&counter) == 42);
}

void set(int *p, int value) { *p = value; }

TEST(generic_pointers) {
  local int shared;
  int own, *all[] = {&own, &shared, memory, NULL};
  for (int i = 0; i < 3 * one; i++) set(all[i], i + 1);
  CHECK(own == 1 && shared == 2 && *memory == 3 && all[one + 1] == memory && !all[one + 2]);
  CHECK(to_local(all[one]) == &shared && !to_global(all[one]) && to_private(all[one - 1]) == &own);
  CHECK(get_fence(all[one]) == CLK_LOCAL_MEM_FENCE && *(global int *)all[one + 1] == 3);
}

int *unnamed = &(int){1}, tentative[];
long widened = (int){-2};

TEST(compound_literals_at_file_scope) {
  *unnamed += one, tentative[0] += one;
  CHECK(*unnamed == 2 && widened == -2 && tentative[0] == 1);
}
