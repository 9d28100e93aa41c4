// The driver learns the index, and removes the loop's load just before it joins the two exits.
#define SEARCH(space) \
  space uint table[2]; \
  table[0] = 1; \
  table[1] = data[0]; \
  space uint *last = table + table[0]; \
  uint limit = *last; \
  for (uint i = 0; i < limit; i++) { \
    if (*last == i * i) break; \
    data[i]++; \
  } \
  *last ^= limit; \
  data[0] = limit + table[0];

kernel void private_array(global uint *data) { SEARCH(private) }

kernel void local_array(global uint *data) { SEARCH(local) }
