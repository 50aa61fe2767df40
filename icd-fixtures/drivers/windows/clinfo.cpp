// Stands in for Cygwin's clinfo, which cannot run under Wine.
#include <cstdio>

int main() {
    std::puts("Platform #0: Seen From Cygwin");
}
