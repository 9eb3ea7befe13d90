#include "bench/results/ranking.h"
