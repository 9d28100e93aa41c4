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
