#include "metrics/pixel_errors/pixel_errors.h"

#include "base/build.h"
#include "metrics/pixel_errors/error_kernels.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

using namespace host;

namespace {

constexpr int errorTileWidth = 8 * PixelErrorSurvey::block;

/// No mask, no map, and numbers that are as they are stored.
bool isPlainData(const SurveyJob& job, bool namesPlaces) {
    const auto isAsStored = [](const math::NumberRule& rule) {
        return rule.isData && std::isnan(rule.noData) && rule.scale == 1 && rule.fileWhite == rule.typeWhite;
    };
    const Comparison& pair = job.comparison;
    return !namesPlaces && !job.map && !pair.counted && isAsStored(pair.a.numbers) &&
           isAsStored(pair.b.numbers);
}

/// What is found in one row of blocks.
struct TileErrors {
    using Sum = PixelErrorSurvey::Sum;

    const SurveyJob& job;
    Rect part;
    bool mapIsSigned;
    std::array<double, Sum::sumCount> sums{};
    float largest = 0;
    float farthest = 0;
    std::array<Difference, errorTileWidth / PixelErrorSurvey::block> worst{};

    void note(int i, int y, float error, float* map) {
        if (Difference& known = worst[i / PixelErrorSurvey::block]; std::abs(error) > known.error)
            known = {{part.x + i, y}, std::abs(error)};
        if (map)
            map[i] = mapIsSigned ? error : std::abs(error);
    }

    /// The usual case of one narrow type, no mask and no map. False if the row has a value that needs more
    /// care.
    template <Depth D>
    bool addPlainRow(int y) {
        constexpr int bytes = traitsOf(D).bytes;
        const Comparison& pair = job.comparison;
        const int channels = pair.a.numbers.channels;
        const std::byte* first = hostPlane(*pair.a.plane).at(part.x, y);
        const std::byte* second = hostPlane(*pair.b.plane).at(part.x, y);
        double squares = 0;
        double widest = 0;
        float least = INFINITY;
        float most = -INFINITY;
        int differing = 0;
        for (int i = 0; i < part.width; ++i) {
            std::uint32_t changed = 0;
            for (int c = 0; c < channels; ++c, first += bytes, second += bytes) {
                std::uint32_t bitsA = 0;
                std::uint32_t bitsB = 0;
                std::memcpy(&bitsA, first, bytes);
                std::memcpy(&bitsB, second, bytes);
                const float a = math::valueOfSample(D, bitsA);
                const float b = math::valueOfSample(D, bitsB);
                const double difference = double(b) - a;
                squares += difference * difference;
                widest = std::max(widest, std::abs(difference));
                least = std::min(least, std::min(a, b));
                most = std::max(most, std::max(a, b));
                // The two zeros are one value.
                changed |= (bitsA | bitsB) << 1 != 0 ? bitsA ^ bitsB : 0;
            }
            differing += changed != 0;
        }
        const double scale = pair.unit.scale;
        if (!math::isFinite(squares) || widest * scale > 1e15 || (differing > 0 && widest * scale < 1e-15))
            return false;
        addRow(squares, widest, differing, {least, most});
        return true;
    }

    /// The same for one channel of whole numbers, such as a video's luma.
    template <typename Sample>
    void addLevels(LevelErrors (*errorsOf)(const Sample*, const Sample*, int)) {
        const Comparison& pair = job.comparison;
        for (int y = part.y; y < part.bottom(); ++y) {
            const auto row = [&](const MeasuredImage& image) {
                return reinterpret_cast<const Sample*>(hostPlane(*image.plane).at(part.x, y));
            };

            const LevelErrors errors = errorsOf(row(pair.a), row(pair.b), part.width);
            addRow(double(errors.squares), errors.widest, errors.differing,
                   {double(errors.least), double(errors.most)});
        }
    }

    void addRow(double squares, double widest, int differing, Interval values) {
        const math::Normalising& unit = job.comparison.unit;
        sums[Sum::SquaredError] += squares * unit.scale * unit.scale;
        sums[Sum::Differing] += differing;
        sums[Sum::CountedPixels] += part.width;
        sums[Sum::CountedSamples] += part.width * job.comparison.a.numbers.channels;
        largest = std::max(largest, float(widest * unit.scale));
        farthest =
            std::max({farthest, std::abs(unit(values.low) - 0.5F), std::abs(unit(values.high) - 0.5F)});
    }

    /// Where both have type D, the loop holds no choice of types.
    template <int D>
    void addNumbers(bool namesPlaces) {
        const Comparison& pair = job.comparison;
        math::NumberRule a = pair.a.numbers;
        math::NumberRule b = pair.b.numbers;
        if constexpr (D >= 0)
            a.depth = b.depth = Depth(D);
        const int channels = a.channels;
        const bool isPlain = isPlainData(job, namesPlaces);
        for (int y = part.y; y < part.bottom(); ++y) {
            if (D >= 0 && isPlain && addPlainRow<Depth(std::max(D, 0))>(y))
                continue;
            float* map = job.mapAt(part.x, y);
            const std::byte* first = hostPlane(*pair.a.plane).at(part.x, y);
            const std::byte* second = hostPlane(*pair.b.plane).at(part.x, y);
            const int bytesA = traitsOf(a.depth).bytes;
            const int bytesB = traitsOf(b.depth).bytes;
            for (int i = 0; i < part.width; ++i, first += bytesA * channels, second += bytesB * channels) {
                const math::NumberErrors errors =
                    job.countedLanes(part.x + i, y) == 0
                        ? math::NumberErrors{}
                        : math::compareNumbers(a, math::loadSamples(first, bytesA, channels), b,
                                               math::loadSamples(second, bytesB, channels), pair.unit);
                sums[Sum::SquaredError] += errors.squared;
                sums[Sum::Differing] += errors.shown != 0;
                sums[Sum::NonFinite] += errors.shown == INFINITY;
                sums[Sum::CountedPixels] += errors.counted > 0;
                sums[Sum::CountedSamples] += errors.counted;
                largest = std::max(largest, std::abs(errors.worst));
                farthest = std::max(farthest, errors.farthest);
                note(i, y, errors.shown, map);
            }
        }
    }

    void addPictures(const MetricRows& a, const MetricRows& b, bool namesPlaces) {
        const Comparison& pair = job.comparison;
        const auto rowErrors = fastest<ErrorKernels>().errors;
        std::array<Rgba, errorTileWidth + metricBlock> first;
        std::array<Rgba, errorTileWidth + metricBlock> differences;
        std::array<Rgba, errorTileWidth> spare;
        for (int y = part.y; y < part.bottom(); ++y) {
            a.read(part.x, y, part.width, first.data());
            b.read(part.x, y, part.width, differences.data());
            for (auto* row : {&first, &differences})
                std::fill_n(row->begin() + part.width, metricBlock, Rgba{0, 0, 0, 1});
            const RowErrors row = rowErrors(first.data(), differences.data(), part.width, pair.noiseFloor);
            sums[Sum::SquaredError] += row.squaredError;
            sums[Sum::Differing] += row.differing;
            sums[Sum::Transparent] += row.transparent;
            largest = std::max(largest, row.maxError);
            farthest = std::max(farthest, row.farthest);

            const Rgba* floatsA = a.floats(part.x, y, part.width, first.data());
            const Rgba* floatsB = b.floats(part.x, y, part.width, spare.data());
            float* map = job.mapAt(part.x, y);
            const bool mayHideOne =
                pair.needsStoredCheck && row.differing < part.width &&
                std::memcmp(hostPlane(*pair.a.plane).at(part.x, y), hostPlane(*pair.b.plane).at(part.x, y),
                            std::size_t(part.width) * pair.a.plane->pixelBytes) != 0;
            if (!map && !mayHideOne && !floatsA && !floatsB && !(namesPlaces && row.differing > 0))
                continue;
            for (int i = 0; i < part.width; ++i) {
                float error = math::worstChannel(differences[i]);
                error = std::abs(error) > pair.noiseFloor ? error : 0;
                if ((floatsA ? math::nonFiniteKinds(floatsA[i]) : 0) !=
                    (floatsB ? math::nonFiniteKinds(floatsB[i]) : 0)) {
                    ++sums[Sum::NonFinite];
                    sums[Sum::Differing] += error == 0;
                    error = INFINITY;
                } else if (error == 0 && mayHideOne &&
                           math::samplesDiffer(pair.a.numbers, pair.a.premultiplied,
                                               samplesAt(pair.a, part.x + i, y),
                                               samplesAt(pair.b, part.x + i, y))) {
                    ++sums[Sum::Differing];
                    error = math::leastError;
                    largest = std::max(largest, error);
                }
                note(i, y, error, map);
            }
        }
    }
};

} // namespace

Totals PixelErrorSurvey::onHost(const SurveyJob& job) const {
    const Comparison& pair = job.comparison;
    const MetricRows a(pair.a, true);
    const MetricRows b(pair.b, true);
    Totals totals{.sums = std::vector<double>(sumCount), .maxima = {0}};
    std::mutex mutex;
    const auto bothAre = [&](Depth depth) {
        return pair.a.numbers.depth == depth && pair.b.numbers.depth == depth;
    };
    const bool areLevels = isPlainData(job, namesPlaces_) && pair.a.numbers.channels == 1 &&
                           (bothAre(Depth::U8) || bothAre(Depth::U16));
    forEachTile(pair.region, areLevels ? Size{1 << 14, 8 * block} : Size{errorTileWidth, block}, job.stop,
                [&](Rect part) {
                    TileErrors tile{job, part, mapIsSigned_};

                    if (!pair.a.numbers.isData)
                        tile.addPictures(a, b, namesPlaces_);
                    else if (areLevels && bothAre(Depth::U8))
                        tile.addLevels(fastest<ErrorKernels>().errors8);
                    else if (areLevels)
                        tile.addLevels(fastest<ErrorKernels>().errors16);
                    else if (bothAre(Depth::F32))
                        tile.addNumbers<int(Depth::F32)>(namesPlaces_);
                    else if (bothAre(Depth::U16))
                        tile.addNumbers<int(Depth::U16)>(namesPlaces_);
                    else if (bothAre(Depth::U8))
                        tile.addNumbers<int(Depth::U8)>(namesPlaces_);
                    else
                        tile.addNumbers<-1>(namesPlaces_);
                    const std::scoped_lock lock(mutex);
                    std::ranges::transform(totals.sums, tile.sums, totals.sums.begin(), std::plus{});
                    totals.largest = std::max<double>(totals.largest, tile.largest);
                    totals.maxima[0] = std::max<double>(totals.maxima[0], tile.farthest);
                    if (namesPlaces_)
                        std::ranges::copy_if(tile.worst, std::back_inserter(totals.places),
                                             [](const Difference& d) { return d.error > 0; });
                });
    return totals;
}

Totals PixelErrorSurvey::onCuda(cuda::SurveyJob& job) const {
    if constexpr (builtWithCuda)
        return pixelErrorsOnCuda(job, namesPlaces_, mapIsSigned_);
    return {};
}

} // namespace texel::detail
