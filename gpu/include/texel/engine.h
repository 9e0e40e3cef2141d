#pragma once

#include "texel/image.h"
#include "texel/step.h"

#include <memory>
#include <stop_token>

namespace texel {

namespace detail {
class Backend;
struct SurfaceData;
struct Access;
} // namespace detail

/// An image where its engine works on it: a cudaArray, or host memory. It never changes, copies share
/// it, and only the engine that made it can use it.
class Surface {
public:
    explicit operator bool() const { return data_ != nullptr; }
    Size size() const;
    const Format& format() const;
    Point origin() const;
    /// The very same surface, not merely equal pixels.
    bool operator==(const Surface&) const = default;

private:
    friend struct detail::Access;
    std::shared_ptr<const detail::SurfaceData> data_;
};

struct RunOptions {
    Light light = Light::Linear;
    /// Of the result; the source's by default.
    std::optional<Depth> depth;
    /// Computes only this part of the result.
    std::optional<Rect> region;
    /// Ends the run with Cancelled.
    std::stop_token stop;
    /// Gives colour all four channels. Otherwise it keeps the source's, unless the steps need more.
    bool asRgba = false;
};

/// What sets engines apart, for code that must not care which one it has.
struct Capabilities {
    /// Its surfaces lie outside host memory: a download is a copy, and OpenGL may be able to take a frame
    /// directly.
    bool hasOwnMemory;
    /// Asked for a part of a result, it computes no more than that.
    bool computesParts;
    /// Roughly, in CPU cores.
    double speed;
    /// The radius up to which it blurs 8-bit images sooner directly than on a coarse grid, if that is
    /// unusual.
    int widestDirectBlur = 0;
};

/// The CPU or one GPU. Copies share it, and any number of threads may call it at once. Every call has
/// finished its work when it returns.
class Engine {
public:
    static Engine cpu();
    /// Throws a DeviceError that says why CUDA cannot be used.
    static Engine cuda(int device = 0);
    /// Quick, as it does not start CUDA: false means that cuda() would certainly fail.
    static bool cudaMayWork();
    /// Throws like cuda().
    static int cudaDeviceCount();

    bool isCuda() const;
    Capabilities capabilities() const;
    std::string deviceName() const;
    /// Bytes of GPU memory that the engine holds, in use or pooled.
    std::size_t deviceBytes() const;
    /// Frees what it keeps only for reuse, until it holds no more than this.
    void releaseIdleMemory(std::size_t keptBytes = 0) const;
    /// For caches of surfaces: the GPU's budget, or the host's.
    MemoryBudget& budget() const;
    /// An image that is larger than the GPU's arrays stays in host memory, and visits the GPU a tile at a
    /// time. The results are the same, but slower.
    bool needsTiles(Size size) const;

    /// Writing to the image afterwards does not change the surface, nor does writing to a download. So the
    /// CPU copies an image unless it is frozen, and a download unless it is given the surface's last copy.
    Surface upload(const Image& image) const;
    /// The surface with one rectangle replaced. A Pipeline that last ran on `surface` redoes only what that
    /// touches.
    Surface update(const Surface& surface, const Image& patch, Point at) const;
    /// Given the surface's last copy, it takes time in proportion to the patch.
    Surface update(Surface&& surface, const Image& patch, Point at) const;
    Image download(const Surface& surface) const;
    Image download(Surface&& surface) const;
    Image download(const Surface& surface, Rect region) const;

    Surface run(const Surface& source, std::span<const Step> steps, const RunOptions& options = {}) const;
    /// Upload, run and download.
    Image process(const Image& source, std::span<const Step> steps, const RunOptions& options = {}) const;
    /// Given the only copy of a large image, the CPU may write the result over it, and need no room for both.
    Image process(Image&& source, std::span<const Step> steps, const RunOptions& options = {}) const;

    bool operator==(const Engine&) const = default;

private:
    friend struct detail::Access;
    explicit Engine(std::shared_ptr<detail::Backend> backend) : backend_(std::move(backend)) {}
    std::shared_ptr<detail::Backend> backend_;
};

} // namespace texel
