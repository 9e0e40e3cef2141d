#include "bench/gpu_peers.h"

#include "runtime/cuda/handles.h"

#include <texel/error.h>

#include <dlfcn.h>

#include <cmath>
#include <numbers>

namespace bench::peers {

using namespace texel;
using cuda::check;

namespace {

/// The layout of NppStreamContext. NPP's sizes, points and rectangles are laid out as ours are.
struct NppContext {
    cudaStream_t stream;
    int device, multiprocessors, threadsPerMultiprocessor, threadsPerBlock;
    std::size_t sharedMemoryPerBlock;
    int major, minor;
    unsigned streamFlags;
    int reserved;
};

NppContext nppContext() {
    cudaDeviceProp p{};
    check(cudaGetDeviceProperties(&p, 0));
    return {nullptr,
            0,
            p.multiProcessorCount,
            p.maxThreadsPerMultiProcessor,
            p.maxThreadsPerBlock,
            p.sharedMemPerBlock,
            p.major,
            p.minor};
}

void* nppLibrary(const std::string& name) {
    const std::string file = "lib" + name + ".so." + std::to_string(CUDART_VERSION / 1000);
    void* library = dlopen(file.c_str(), RTLD_LAZY);
    return library ? library : dlopen(("/usr/local/cuda/lib64/" + file).c_str(), RTLD_LAZY);
}

using Buffer = std::shared_ptr<void>;

Buffer deviceBuffer(std::size_t bytes, const void* contents = nullptr) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    if (contents)
        check(cudaMemcpy(memory, contents, bytes, cudaMemcpyHostToDevice));
    return {memory, cudaFree};
}

/// Rows start on 512-byte boundaries, as NPP's own allocator has them.
int pitchOf(Size size) {
    return (size.width * 4 + 511) / 512 * 512;
}

/// Timed as the engine times itself: between two events on an idle stream.
Trial timed(const std::function<void()>& launch) {
    return [launch] {
        cuda::Event start;
        cuda::Event end;
        check(cudaEventCreate(start.out()));
        check(cudaEventCreate(end.out()));
        check(cudaEventRecord(start));
        launch();
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, start, end));
        return milliseconds;
    };
}

template <typename... Arguments>
std::function<void()> nppCall(const char* library, const char* name, std::vector<Buffer> buffers,
                              Arguments... arguments) {
    const auto function =
        reinterpret_cast<int (*)(Arguments..., NppContext)>(dlsym(nppLibrary(library), name));
    if (!function)
        throw Error(std::string("NPP has no ") + name);
    return [=, kept = std::move(buffers), context = nppContext()] {
        if (const int status = function(arguments..., context); status < 0)
            throw Error(std::string(name) + " gave " + std::to_string(status));
    };
}

} // namespace

Trial deviceCopy(const Image& image) {
    return timed([bytes = image.bytes(), from = deviceBuffer(image.bytes(), image.row(0)),
                  to = deviceBuffer(image.bytes())] {
        check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDeviceToDevice));
    });
}

bool hasNpp() {
    return nppLibrary("nppc") && nppLibrary("nppig") && nppLibrary("nppif");
}

Trial nppRotate(const Image& image, double degrees, Size canvas, NppFilter filter) {
    const Buffer from = deviceBuffer(image.bytes(), image.row(0));
    const Buffer to = deviceBuffer(std::size_t(pitchOf(canvas)) * canvas.height);
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double s = std::sin(degrees * std::numbers::pi / 180);
    return timed(nppCall("nppig", "nppiRotate_8u_C4R_Ctx", {from, to}, from.get(), image.size(),
                         int(image.rowBytes()), Rect::of(image.size()), to.get(), pitchOf(canvas),
                         Rect::of(canvas), -degrees,
                         (canvas.width - c * image.width() + s * image.height()) / 2,
                         (canvas.height - s * image.width() - c * image.height()) / 2, filter));
}

Trial nppResize(const Image& image, Size size, NppFilter filter) {
    const Buffer from = deviceBuffer(image.bytes(), image.row(0));
    const Buffer to = deviceBuffer(std::size_t(pitchOf(size)) * size.height);
    return timed(nppCall("nppig", "nppiResize_8u_C4R_Ctx", {from, to}, from.get(), int(image.rowBytes()),
                         image.size(), Rect::of(image.size()), to.get(), pitchOf(size), size, Rect::of(size),
                         filter));
}

Trial nppGaussian(const Image& image, double sigma) {
    const int radius = int(std::ceil(3 * sigma));
    std::vector<float> weights;
    for (int i = -radius; i <= radius; ++i)
        weights.push_back(
            float(std::exp(-i * i / (2 * sigma * sigma)) / (sigma * std::sqrt(2 * std::numbers::pi))));
    const Buffer kernel = deviceBuffer(weights.size() * sizeof(float), weights.data());
    const Buffer from = deviceBuffer(image.bytes(), image.row(0));
    const Buffer to = deviceBuffer(image.bytes());
    const Buffer between = deviceBuffer(image.bytes());
    const auto pass = [&](const char* name, const Buffer& in, const Buffer& out) {
        constexpr int replicateBorder = 2;
        const int pitch = int(image.rowBytes());
        return nppCall("nppif", name, {in, out, kernel}, in.get(), pitch, image.size(), Point{}, out.get(),
                       pitch, image.size(), kernel.get(), int(weights.size()), radius, replicateBorder);
    };
    // Rows, then columns: NPP's own Gaussian is slower from sigma 1 on.
    return timed([rows = pass("nppiFilterRowBorder32f_8u_C4R_Ctx", from, between),
                  columns = pass("nppiFilterColumnBorder32f_8u_C4R_Ctx", between, to)] {
        rows();
        columns();
    });
}

namespace {

/// NPP's filters without a border rule read past their region, so that lies within the image.
struct InnerRegion {
    InnerRegion(const Image& image, int side)
        : from(deviceBuffer(image.bytes(), image.row(0))), to(deviceBuffer(image.bytes())),
          pitch(int(image.rowBytes())), size{image.width() - side + 1, image.height() - side + 1},
          window{side, side}, anchor{side / 2, side / 2},
          first(static_cast<std::byte*>(from.get()) + anchor.y * pitch + anchor.x * 4) {}

    Buffer from;
    Buffer to;
    int pitch;
    Size size;
    Size window;
    Point anchor;
    void* first;
};

} // namespace

Trial nppMedian(const Image& image, int side) {
    const InnerRegion in(image, side);
    std::size_t bytes = 0;
    nppCall("nppif", "nppiFilterMedianGetBufferSize_8u_C4R_Ctx", {}, in.size, in.window, &bytes)();
    const Buffer scratch = deviceBuffer(bytes + 1);
    return timed(nppCall("nppif", "nppiFilterMedian_8u_C4R_Ctx", {in.from, in.to, scratch}, in.first,
                         in.pitch, in.to.get(), in.pitch, in.size, in.window, in.anchor, scratch.get()));
}

Trial nppErode(const Image& image, int side) {
    const InnerRegion in(image, side);
    const std::vector<std::uint8_t> ones(std::size_t(side) * side, 1);
    const Buffer mask = deviceBuffer(ones.size(), ones.data());
    return timed(nppCall("nppim", "nppiErode_8u_C4R_Ctx", {in.from, in.to, mask}, in.first, in.pitch,
                         in.to.get(), in.pitch, in.size, mask.get(), in.window, in.anchor));
}

Trial nppConvolve(const Image& image, int side) {
    const InnerRegion in(image, side);
    const std::vector weights(std::size_t(side) * side, 1.0F / float(side * side));
    const Buffer kernel = deviceBuffer(weights.size() * sizeof(float), weights.data());
    return timed(nppCall("nppif", "nppiFilter32f_8u_C4R_Ctx", {in.from, in.to, kernel}, in.first, in.pitch,
                         in.to.get(), in.pitch, in.size, kernel.get(), in.window, in.anchor));
}

Trial nppBilateral(const Image& image, int side) {
    constexpr int replicateBorder = 2;
    const InnerRegion in(image, side);
    return timed(nppCall("nppif", "nppiFilterBilateralGaussBorder_8u_C3R_Ctx", {in.from, in.to},
                         in.from.get(), in.pitch, image.size(), Point{}, in.to.get(), in.pitch, image.size(),
                         side / 2, 1, 650.0F, float(side * side) / 36, replicateBorder));
}

} // namespace bench::peers
