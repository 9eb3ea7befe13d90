// All that differs between the two versions of a program, so that the rest is compiled once.
#ifdef IS_NEW
extern const bool is_new = true;
#else
extern const bool is_new = false;
#endif
