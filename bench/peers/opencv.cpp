// donut through OpenCV: connectedComponents labels the plane, and the labels that meet across the
// seams are then united. It writes a label image, which is more than a count needs.
extern "C" {
#include "bench/worker/peer.h"
#include "kernels/donut/sets.h"
}

#include <omp.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

namespace {

// What one thread reuses from grid to grid.
struct Scratch {
    cv::Mat labels;
    std::vector<uint32_t> parents;
};

struct Batch {
    std::vector<cv::Mat> land;    // OpenCV labels what is not 0
    std::vector<Scratch> scratch; // one for each of our threads
    int algorithm = cv::CCL_DEFAULT;
};

uint64_t count_regions(const cv::Mat &land, int algorithm, Scratch &scratch) {
    const int label_count = cv::connectedComponents(land, scratch.labels, 4, CV_32S, algorithm);
    scratch.parents.resize(static_cast<size_t>(label_count));
    std::iota(scratch.parents.begin(), scratch.parents.end(), 0);
    auto regions = static_cast<uint64_t>(label_count - 1);
    auto join = [&](cv::Point first, cv::Point second) {
        auto one = static_cast<uint32_t>(scratch.labels.at<int>(first));
        auto other = static_cast<uint32_t>(scratch.labels.at<int>(second));
        if (one != 0 && other != 0 && kr_unite(scratch.parents.data(), one, other)) {
            regions--;
        }
    };
    for (int row = 0; row < land.rows; row++) {
        join({0, row}, {land.cols - 1, row});
    }
    for (int col = 0; col < land.cols; col++) {
        join({col, 0}, {col, land.rows - 1});
    }
    return regions;
}

// OpenCV has two algorithms for 4-connectivity: SAUF, and Spaghetti, which is its default. Which is
// faster depends on the picture, so both are tried on the top of it.
int faster_algorithm(const cv::Mat &land) {
    const int sample_cells = 1 << 19;
    const cv::Mat sample = land.rowRange(0, std::min(land.rows, sample_cells / land.cols + 1));
    Scratch scratch;
    int fastest = cv::CCL_DEFAULT;
    int64_t least_ticks = INT64_MAX;
    for (int round = 0; round < 5; round++) {
        for (const int algorithm : {cv::CCL_DEFAULT, cv::CCL_WU}) {
            const int64_t start = cv::getTickCount();
            count_regions(sample, algorithm, scratch);
            const int64_t ticks = cv::getTickCount() - start;
            if (ticks < least_ticks) {
                least_ticks = ticks;
                fastest = algorithm;
            }
        }
    }
    return fastest;
}

// No exception may leave a C function or an OpenMP region.
template <typename Work> kr_status status_of(Work work) {
    try {
        work();
        return KR_OK;
    } catch (const std::bad_alloc &) {
        return KR_NO_MEMORY;
    } catch (const cv::Exception &error) {
        return error.code == cv::Error::StsNoMem ? KR_NO_MEMORY : KR_BAD_ARGUMENT;
    }
}

kr_status prepare(const kr_grid *grids, size_t count, int threads, void **state) {
    return status_of([&] {
        auto batch = std::make_unique<Batch>();
        for (const kr_grid *grid = grids; grid < grids + count; grid++) {
            CV_Assert(grid->rows * grid->cols <= INT32_MAX); // its labels are ints
            const cv::Mat cells(static_cast<int>(grid->rows), static_cast<int>(grid->cols), CV_8U,
                                const_cast<uint8_t *>(grid->cells), grid->stride);
            batch->land.emplace_back(cells == 0);
        }
        // A grid for each thread where there are enough; otherwise OpenCV splits each grid.
        const bool across_grids = count >= static_cast<size_t>(threads);
        cv::setNumThreads(across_grids ? 1 : threads);
        batch->scratch.resize(across_grids ? static_cast<size_t>(threads) : 1);
        for (Scratch &scratch : batch->scratch) {
            scratch.labels = cv::Mat::zeros(batch->land[0].size(), CV_32S);
        }
        batch->algorithm = faster_algorithm(batch->land[0]);
        *state = batch.release();
    });
}

kr_status solve(void *state, uint64_t *answers) {
    Batch &batch = *static_cast<Batch *>(state);
    int worst = KR_OK;
#pragma omp parallel for num_threads(static_cast <int>(batch.scratch.size())) reduction(max : worst)
    for (size_t i = 0; i < batch.land.size(); i++) {
        Scratch &scratch = batch.scratch[static_cast<size_t>(omp_get_thread_num())];
        const int status =
            status_of([&] { answers[i] = count_regions(batch.land[i], batch.algorithm, scratch); });
        worst = std::max(worst, status);
    }
    return static_cast<kr_status>(worst);
}

void release(void *state) {
    delete static_cast<Batch *>(state);
}

} // namespace

extern "C" KR_API const struct peer kr_peer = {"opencv", "donut", prepare, solve, release};
