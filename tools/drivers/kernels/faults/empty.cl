// PanVK makes no executable of this, and crashes if it is asked about one.
kernel void empty(global int *out) {}
