#pragma once

#include "math/shading.h"
#include "plan/survey.h"

#include <texel/range.h>
#include <texel/statistics.h>

namespace texel::detail {

/// A back end's pixels, without their meaning.
struct Plane {
    /// Of the format, only the depth and the channels count.
    Plane(Size logicalSize, const Format& format)
        : size(logicalSize), depth(format.depth), channels(format.channels), pixelBytes(format.pixelBytes()) {
    }
    virtual ~Plane() = default;

    Format storage() const { return {.depth = depth, .channels = channels}; }
    std::size_t bytes() const { return std::size_t(size.pixels()) * pixelBytes; }

    Size size;
    Depth depth;
    int channels;
    int pixelBytes;
};
using PlanePtr = std::shared_ptr<const Plane>;

/// Working pixels, and the part of a frame of their size that they fill.
struct Layer {
    PlanePtr pixels;
    Point position;
    math::Shading shading;
    /// In place of shading: the pixels are one float each, and the frame gets this where that is above 0.
    std::optional<std::uint32_t> stencil;
    /// For one that is blended: one float each, above 0 where the frame stays as it is. It may be null.
    PlanePtr hidden;
};

/// One caller's turn on a back end. Work runs in order, and is only certain to be done after finish().
class Queue {
public:
    virtual ~Queue() = default;

    /// The plane may share the image's pixels, and the image that comes back may share the plane's.
    virtual PlanePtr upload(const Image& image) = 0;
    /// A copy with a rectangle replaced.
    virtual PlanePtr patched(const Plane& plane, const Image& patch, Point at) = 0;
    /// For a plane that nothing else has. False if it cannot be changed.
    virtual bool patchInPlace(Plane& plane, const Image& patch, Point at) = 0;
    virtual Image download(const Plane& plane, Rect region, const Format& format) = 0;
    /// `operands` are the planes of the pass's own.
    virtual PlanePtr run(const Pass& pass, const Plane& source, std::span<const PlanePtr> operands = {}) = 0;
    /// An 8-bit frame; `background` is a pixel as memory holds it.
    virtual PlanePtr compose(Size size, std::uint32_t background, std::span<const Layer> layers,
                             const TransferCurve& display) = 0;

    /// See mosaicOf(). Null where the host does it as quickly.
    virtual PlanePtr mosaic(std::span<const PlanePtr> /*strips*/, Size /*tile*/, Size /*grid*/) {
        return nullptr;
    }
    /// Waits for its result. A map is one channel of floats, of the region's size.
    virtual Findings survey(const Survey& survey, const Comparison& comparison, bool wantsMap) = 0;

    /// Notes the time at which the work so far ends.
    virtual void mark() = 0;
    /// Waits, and gives the milliseconds between each mark and the next.
    virtual std::vector<double> finish() = 0;
};

/// The view has a lane of its own, so that a slow step never stops a pan.
enum class Lane { Work, View };

class Backend {
public:
    virtual ~Backend() = default;

    virtual bool isCuda() const = 0;
    virtual Capabilities capabilities() const = 0;
    virtual std::string deviceName() const = 0;
    virtual std::size_t deviceBytes() const = 0;
    virtual void releaseIdleMemory(std::size_t /*keptBytes*/) {}
    /// Larger images are worked on in tiles.
    virtual Size largestPlane() const { return {maxSide, maxSide}; }
    /// For what is kept in the memory that planes live in.
    virtual MemoryBudget& budget() = 0;
    virtual std::unique_ptr<Queue> begin(std::stop_token stop = {}, Lane lane = Lane::Work) = 0;
};

std::shared_ptr<Backend> makeHostBackend();
std::shared_ptr<Backend> makeCudaBackend(int device);
bool cudaDriverIsPresent();
int countCudaDevices();

/// What a reduced copy holds: light, stored numbers, labels that floats tell apart, the lengths of vectors,
/// or a mask of the pixels that have no usable value.
enum class Reduction { Light, Numbers, Labels, Lengths, NonFinite, NoData };

/// What in data needs more care than the kernels take.
struct Hazards {
    bool hasNonFinite = false;
    /// Past 2^24, in a type that holds more digits than a float.
    bool exceedsFloats = false;
};

struct SurfaceData {
    /// Before the plane, so that it outlives it.
    std::shared_ptr<Backend> backend;
    PlanePtr plane;
    Format format;
    Point origin;
    /// For one that Engine::update() made: what it was made from, and where it differs from that.
    std::weak_ptr<const SurfaceData> parent;
    Rect changed;

    mutable std::recursive_mutex reductionsMutex;
    /// By what they hold, and their level.
    mutable std::map<std::pair<Reduction, int>, Kept<SurfaceData>> reductions;
    mutable std::mutex statisticsMutex;
    mutable std::optional<Statistics> statistics;
    mutable std::optional<ValueCensus> census;
    mutable std::optional<Hazards> hazards;
};

/// The engine's own way behind the facade's handles.
struct Access {
    static Engine engine(std::shared_ptr<Backend> backend) { return Engine(std::move(backend)); }
    static Backend& backend(const Engine& engine) { return *engine.backend_; }
    /// Throws when the surface is empty or belongs to another engine.
    static const SurfaceData& data(const Engine& engine, const Surface& surface);
    static Surface surface(const Engine& engine, PlanePtr plane, Format format, Point origin = {});
    static Surface surface(std::shared_ptr<const SurfaceData> data);
    static const std::shared_ptr<const SurfaceData>& shared(const Surface& surface) { return surface.data_; }
};

/// The same pixels with another meaning.
Surface withFormat(const Engine& engine, const Surface& image, const Format& format);

/// Also splits a pass that limits ringing into the two that a back end runs.
PlanePtr runPass(Queue& queue, const Pass& pass, const Plane& source,
                 std::span<const PlanePtr> operands = {});

/// The first input is the source, and the rest are its operands.
Surface renumbered(const Engine& engine, Renumbering work, const std::vector<Surface>& inputs,
                   const Format& result, const std::stop_token& stop, Lane lane = Lane::Work);

math::ColorMatrix toColorMatrix(const Matrix3& matrix);

} // namespace texel::detail
