// Kadane's algorithm: the best run that ends here extends the one before it, or starts afresh.
#include <algorithm>
#include <climits>
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    long long n = 0, best = LLONG_MIN, ending_here = 0;
    std::cin >> n;
    for (long long number = 0; n > 0 && std::cin >> number; n--) {
        ending_here = std::max(ending_here + number, number);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
