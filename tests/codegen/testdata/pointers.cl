// Indices and integers that do not fit the 32 bits of a private or local pointer.

TEST(large_terms_of_an_index) {
  uint a[8] = {10, 11, 12, 13, 14, 15, 16, 17};
  local uint shared[8];
  for (int i = 0; i < 8; i++) shared[i] = a[i];
  a[one + 2] = 9;
  int big = 1700000000 + one;
  CHECK(a[big - 1700000000] == 11 && shared[big - 1699999999] == 12);
  CHECK(a[1700000003 - big] == 12 && a[-big + 1700000004] == 9);
  long huge = 0x123456789000 + one;
  CHECK(a[huge - 0x123456789000] == 11 && shared[huge * 3 - 3 * 0x123456789000] == 13);
  CHECK(a[one * 0x50000001l - 0x50000000] == 11);
  uint wraps = 0x40000000u + one;
  CHECK(*(uint *)((char *)a + wraps * 4) == 11 && *(local uint *)((local char *)shared + (wraps * 4 + 8)) == 13);
  long bytes = -4l * big + 8;
  CHECK(*(uint *)((char *)a + (4l * big + bytes)) == 12);
}

TEST(integers_in_pointers) {
  long values[3] = {4660 * one, -one, 0x123456789a * one};
  void *kept[3];
  bool same = true;
  for (int i = 0; i < 3 * one; i++) kept[i] = (void *)values[i];
  for (int i = 0; i < 3 * one; i++) same &= (long)kept[i] == values[i] && (long)(local char *)values[i] == values[i];
  CHECK(same);
  CHECK(kept[0] == (void *)4660 && kept[1] == (void *)-1 && kept[2] != (void *)0x23456789a);
  CHECK((void *)((long)one << 32) != 0);
  char here, *p = one ? (char *)values[2] : &here;
  for (int i = 0; i < 5 * one; i++) p += i;
  CHECK((long)p == 0x123456789a + 10 && p != &here && p > (char *)values[2]);
  int numbers[4] = {1, 2, 3, 4};
  int *back = (int *)((uintptr_t)numbers + 8 * one);
  CHECK(*back == 3 && back == &numbers[2] && back - numbers == 2 && back < numbers + 3);
}
