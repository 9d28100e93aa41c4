// Opens plugin.c.
int main(int argc, char **argv) { CHECK(dlopen(argv[1], RTLD_NOW)); }
