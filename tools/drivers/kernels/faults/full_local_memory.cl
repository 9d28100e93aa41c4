// Turnip ends the process if the padding that it puts between arrays takes them past its 32 KiB.
kernel void full_local_memory(global float4 *data) {
  size_t i = get_local_id(0);
  local char before[3];
  local float4 wide[2047];
  local char after[13];
  before[i % 3] = i;
  wide[i] = data[i];
  after[i % 13] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = wide[2046 - i] + before[(i + 1) % 3] + after[(i + 1) % 13];
}
