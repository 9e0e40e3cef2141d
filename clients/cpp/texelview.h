// Shows a program's images in Texelview, started with --live. C++17 and POSIX; nothing to link.
// Include it after cuda_runtime.h for CudaViewer, whose pixels never leave the GPU.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace texelview::client {

/// Plain numbers, linear light, or encoded sRGB.
enum class Values : std::uint32_t { Data, Linear, Srgb };

/// What passes over the socket, in the machine's byte order. Each request gets one reply.
namespace wire {

constexpr std::uint32_t signature = 0x31565854;

enum class Kind : std::uint32_t { Show, Update, Close, Fetch, Measure, Screenshot, Buffer };

/// Followed by its text; and for Show and Update by the pixels without gaps, unless they are in the buffer.
struct Request {
    std::uint32_t signature = wire::signature;
    Kind kind = Kind::Show;
    std::uint32_t textBytes = 0;
    /// NumPy's letter for the kind of sample, and its size as a digit.
    char type[4]{};
    std::int32_t frames = 1, height = 0, width = 0, channels = 0;
    std::int32_t x = 0, y = 0;
    Values values = Values::Data;
    std::uint32_t isInBuffer = 0;
};

/// Followed by so many bytes: the answer, or the cause of the failure.
struct Reply {
    std::uint64_t hasFailed = 0;
    std::uint64_t bytes = 0;
};

inline std::string socketPath() {
    if (const char* chosen = std::getenv("TEXELVIEW_SOCKET"); chosen && *chosen)
        return chosen;
    const char* folder = std::getenv("XDG_RUNTIME_DIR");
    return (folder && *folder ? folder : "/tmp/texelview-" + std::to_string(getuid())) + "/texelview.sock";
}

} // namespace wire

class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error("texelview: " + cause) {}
};

/// Interleaved samples, top row first.
struct Pixels {
    /// `Sample` is an integer or a float; any other type of two bytes counts as a half. A `pitch` of 0 means
    /// no gaps between the rows.
    template <typename Sample>
    Pixels(const Sample* samples, int width, int height, int channels, std::size_t pitch = 0)
        : first(samples), rowBytes(sizeof(Sample) * width * channels), stride(pitch > 0 ? pitch : rowBytes) {
        static_assert(std::is_arithmetic_v<Sample> || sizeof(Sample) == 2, "pass a pointer to one sample");
        if (!samples || width < 1 || height < 1 || channels < 1 || stride < rowBytes)
            throw Error("pixels need an address, a size, and a pitch that holds a row");
        shape.type[0] = !std::is_integral_v<Sample> ? 'f' : std::is_signed_v<Sample> ? 'i' : 'u';
        shape.type[1] = char('0' + sizeof(Sample));
        shape.width = width;
        shape.height = height;
        shape.channels = channels;
    }

    const void* first;
    std::size_t rowBytes;
    std::size_t stride;
    wire::Request shape;
};

/// A connection, for one thread at a time. Calls return once the viewer holds the pixels, or throw an Error.
class Viewer {
public:
    explicit Viewer(const std::string& path = wire::socketPath())
        : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_un address{};
        address.sun_family = AF_UNIX;
        path.copy(address.sun_path, sizeof address.sun_path - 1);
        ucred peer{};
        socklen_t length = sizeof peer;
        if (connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
            getsockopt(socket_, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == geteuid())
            return;
        ::close(socket_);
        throw Error("no viewer of yours listens on " + path + "; start texelview --live");
    }
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer() { ::close(socket_); }

    /// Makes or replaces the image of that name.
    void show(const std::string& name, const Pixels& pixels, Values values = Values::Data) {
        ask(requestToShow(pixels, values), name, &pixels);
    }
    /// Replaces a rectangle of it.
    void update(const std::string& name, const Pixels& pixels, int x, int y) {
        ask(requestToUpdate(pixels, x, y), name, &pixels);
    }
    void close(const std::string& name) { ask({wire::signature, wire::Kind::Close}, name); }

protected:
    static wire::Request requestToShow(const Pixels& pixels, Values values) {
        wire::Request request = pixels.shape;
        request.values = values;
        return request;
    }

    static wire::Request requestToUpdate(const Pixels& pixels, int x, int y) {
        wire::Request request = pixels.shape;
        request.kind = wire::Kind::Update;
        request.x = x;
        request.y = y;
        return request;
    }

    std::string ask(wire::Request request, const std::string& text, const Pixels* pixels = nullptr) {
        request.textBytes = std::uint32_t(text.size());
        write(&request, sizeof request);
        write(text.data(), text.size());
        const int rowsAtOnce = pixels && pixels->stride == pixels->rowBytes ? request.height : 1;
        for (int y = 0; pixels && y < request.height; y += rowsAtOnce)
            write(static_cast<const char*>(pixels->first) + y * pixels->stride,
                  rowsAtOnce * pixels->rowBytes);
        wire::Reply reply;
        read(&reply, sizeof reply);
        std::string answer(reply.bytes, '\0');
        read(answer.data(), answer.size());
        if (reply.hasFailed)
            throw Error(answer);
        return answer;
    }

private:
    /// A viewer that hangs up says why first, so a failure is left for read() to find.
    void write(const void* data, std::size_t bytes) const {
        for (std::size_t done = 0; done < bytes;) {
            const ssize_t sent =
                send(socket_, static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR) {
                shutdown(socket_, SHUT_WR);
                return;
            }
            done += sent > 0 ? sent : 0;
        }
    }

    void read(void* data, std::size_t bytes) const {
        for (std::size_t done = 0; done < bytes;) {
            const ssize_t got = recv(socket_, static_cast<char*>(data) + done, bytes - done, 0);
            if (got == 0 || (got < 0 && errno != EINTR))
                throw Error("the viewer has closed the connection");
            done += got > 0 ? got : 0;
        }
    }

    int socket_;
};

#ifdef CUDART_VERSION
/// Also takes pixels on the current device, after the work that `stream` has been given. They go through the
/// host only if the viewer is on the CPU or on another GPU.
class CudaViewer : public Viewer {
public:
    using Viewer::Viewer;
    ~CudaViewer() { closeBuffer(); }

    void showOnDevice(const std::string& name, const Pixels& pixels, cudaStream_t stream,
                      Values values = Values::Data) {
        sendFromDevice(requestToShow(pixels, values), name, pixels, stream);
    }
    void updateOnDevice(const std::string& name, const Pixels& pixels, int x, int y, cudaStream_t stream) {
        sendFromDevice(requestToUpdate(pixels, x, y), name, pixels, stream);
    }

private:
    static void check(cudaError_t status) {
        if (status != cudaSuccess)
            throw Error(cudaGetErrorString(status));
    }

    void closeBuffer() {
        if (buffer_)
            cudaIpcCloseMemHandle(buffer_);
        buffer_ = nullptr;
    }

    /// The viewer lends the memory, as not every allocator's can be shared.
    void askForBuffer(wire::Request request, int device) {
        closeBuffer();
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, device));
        request.kind = wire::Kind::Buffer;
        cudaIpcMemHandle_t handle{};
        if (ask(request, {properties.uuid.bytes, sizeof properties.uuid})
                    .copy(handle.reserved, sizeof handle) > 0 &&
            cudaIpcOpenMemHandle(&buffer_, handle, cudaIpcMemLazyEnablePeerAccess) != cudaSuccess)
            cudaGetLastError();
    }

    void sendFromDevice(wire::Request request, const std::string& name, Pixels pixels, cudaStream_t stream) {
        const std::size_t bytes = pixels.rowBytes * request.height;
        int device = 0;
        check(cudaGetDevice(&device));
        if (bytes > askedBytes_ || device != askedDevice_) {
            askForBuffer(request, device);
            askedBytes_ = bytes;
            askedDevice_ = device;
        }
        onHost_.resize(buffer_ ? 0 : bytes);
        check(cudaMemcpy2DAsync(buffer_ ? buffer_ : onHost_.data(), pixels.rowBytes, pixels.first,
                                pixels.stride, pixels.rowBytes, request.height, cudaMemcpyDefault, stream));
        check(cudaStreamSynchronize(stream));
        request.isInBuffer = buffer_ != nullptr;
        pixels.first = onHost_.data();
        pixels.stride = pixels.rowBytes;
        ask(request, name, buffer_ ? nullptr : &pixels);
    }

    void* buffer_ = nullptr;
    std::size_t askedBytes_ = 0;
    int askedDevice_ = -1;
    std::vector<char> onHost_;
};
#endif

} // namespace texelview::client
