// Shows a program's images in Texelview, started with --live or --from. C++17 and POSIX; nothing to link.
// Include it after cuda_runtime.h for CudaViewer, whose pixels never leave the GPU.
#pragma once

#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// CUDA's, which may be built without their conversions to float.
struct __half;
struct __nv_bfloat16;

namespace texelview::client {

/// Plain numbers, linear light, or encoded sRGB.
enum class Values : std::uint32_t { Data, Linear, Srgb };

/// What passes over the socket, in the machine's byte order. Each request gets one reply.
namespace wire {

constexpr std::uint32_t signature = 0x31565854;

enum class Kind : std::uint32_t { Show, Update, Close, Fetch, Measure, Screenshot, Buffer };

/// With HasNotes, a Show's name is followed by three more texts, each after a NUL: the array's own axes, as
/// in "N16,C3,Y64,X64" and after a "?" if they are a guess; the kind of overlay that it is, or "auto"; and
/// the only image that it lies over. Any may be empty.
enum Flags : std::uint32_t { IsInBuffer = 1, MayReplaceFile = 2, HasNotes = 4, IsPacked = 8 };

/// With IsPacked, the pixels come in pieces, each of which is this and a zlib stream. That holds the first
/// byte of every pixel, then the second and so on, and each byte less the one before it.
struct Piece {
    std::uint32_t pixels = 0;
    std::uint32_t packedBytes = 0;
};
constexpr std::size_t mostPieceBytes = 1 << 20;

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
    std::uint32_t flags = 0;
};

/// Missed says that the image is not there, or that an update does not lie within it.
enum class Outcome : std::uint64_t { Done, Failed, Missed };

/// Followed by so many bytes: the answer, or the cause of the failure.
struct Reply {
    Outcome outcome = Outcome::Done;
    std::uint64_t bytes = 0;
};

inline std::string privateFolder() {
    return "/tmp/texelview-" + std::to_string(getuid());
}

/// Where a window on this machine listens.
inline std::string socketPath() {
    if (const char* chosen = std::getenv("TEXELVIEW_SOCKET"); chosen && *chosen)
        return chosen;
    const char* folder = std::getenv("XDG_RUNTIME_DIR");
    return (folder && *folder ? folder : privateFolder()) + "/texelview.sock";
}

/// For `texelview --from`, ssh listens on a socket whose name starts so. While its link holds,
/// $TEXELVIEW_SOCKET leads there, or else "remote.sock" in the private folder.
constexpr const char* forwardedPrefix = "/tmp/texelview-link-";

} // namespace wire

class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error("texelview: " + cause) {}
};

/// Interleaved samples, top row first.
struct Pixels {
    /// `Sample` is an integer, a float, a half or a bfloat16, which is sent as a float. A `pitch` of 0 means
    /// no gaps between the rows.
    template <typename Sample>
    Pixels(const Sample* samples, int width, int height, int channels, std::size_t pitch = 0)
        : first(samples), rowBytes(sizeof(Sample) * width * channels), stride(pitch > 0 ? pitch : rowBytes),
          isBfloat(holdsBfloat<Sample>()) {
        if (!samples || width < 1 || height < 1 || channels < 1 || stride < rowBytes)
            throw Error("pixels need an address, a size, and a pitch that holds a row");
        shape.type[0] = !std::is_integral_v<Sample> ? 'f' : std::is_signed_v<Sample> ? 'i' : 'u';
        shape.type[1] = char('0' + (isBfloat ? sizeof(float) : sizeof(Sample)));
        shape.width = width;
        shape.height = height;
        shape.channels = channels;
    }

    /// So many images of this size, each right below the one before.
    Pixels stackOf(int frames) const {
        if (frames < 1)
            throw Error("a stack needs a frame");
        Pixels stack = *this;
        stack.shape.frames = frames;
        return stack;
    }

    std::size_t rows() const { return std::size_t(shape.frames) * shape.height; }

    const void* first;
    std::size_t rowBytes;
    std::size_t stride;
    bool isBfloat;
    wire::Request shape;

private:
    template <typename Sample>
    static bool holdsBfloat() {
        if constexpr (std::is_integral_v<Sample> || std::is_same_v<Sample, __half>) {
            return false;
        } else if constexpr (std::is_same_v<Sample, __nv_bfloat16>) {
            return true;
        } else if constexpr (sizeof(Sample) == 2) {
            // Each library has its own two types, so they are told apart by what they make of a bfloat16's 1.
            const std::uint16_t bits = 0x3f80;
            Sample one{};
            std::memcpy(static_cast<void*>(&one), &bits, sizeof bits);
            return static_cast<float>(one) == 1;
        } else {
            static_assert(std::is_floating_point_v<Sample>, "pass a pointer to one sample");
            return false;
        }
    }
};

/// A connection, for one thread at a time. Calls return true once the viewer holds the pixels. Where the
/// viewer or the image has been closed, or an update lies outside the image, they warn once on stderr and
/// return false; a viewer that listens later is used. Any other failure throws an Error.
class Viewer {
public:
    /// By default, a window that has come through ssh outranks one on this machine.
    explicit Viewer(std::string path = {}) : path_(std::move(path)) {
        if (!reconnect())
            throw Error("no viewer of yours listens on " + (path_.empty() ? wire::socketPath() : path_) +
                        "; start texelview --live");
    }
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer() {
        awaitQuietly();
        hangUp();
    }

    /// Makes or replaces the image of that name.
    bool show(const std::string& name, const Pixels& pixels, Values values = Values::Data) {
        return deliver(name, [&] { ask(requestToShow(pixels, values), name, &pixels); });
    }
    /// Replaces a rectangle of it.
    bool update(const std::string& name, const Pixels& pixels, int x, int y) {
        return deliver(name, [&] { ask(requestToUpdate(pixels, x, y), name, &pixels); });
    }
    bool close(const std::string& name) {
        return deliver(name, [&] { ask({wire::signature, wire::Kind::Close}, name); });
    }

    /// Throws in place of those warnings.
    bool isStrict = false;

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

    template <typename Send>
    bool deliver(const std::string& name, Send send) {
        // The first try may only find that the last viewer is gone.
        for (int tries = 0; tries < 2 && (socket_ >= 0 || reconnect()); ++tries) {
            try {
                send();
                return true;
            } catch (const Missed& missed) {
                return warn(name, missed);
            } catch (const Closed&) {
                hangUp();
            }
        }
        return warn({}, Closed());
    }

    std::string ask(wire::Request request, const std::string& text, const Pixels* pixels = nullptr) {
        awaitReply();
        post(request, text, pixels);
        constexpr std::size_t mostNames = 256;
        if (request.kind == wire::Kind::Close || lastShown_.size() > mostNames)
            lastShown_.clear();
        std::string answer = readReply();
        if (request.kind == wire::Kind::Show)
            lastShown_[text] = request;
        return answer;
    }

    /// Sends a request whose reply is read before the next, unless the viewer is gone.
    void askLater(const wire::Request& request, const std::string& text) {
        awaitReply();
        isReplyDue_ = post(request, text, nullptr);
        if (!isReplyDue_)
            readReply();
    }

    void awaitReply() {
        if (std::exchange(isReplyDue_, false))
            readReply();
    }

    /// Whether the viewer has taken such a frame under that name, so that there is no refusal to wait for.
    bool hasTaken(const wire::Request& request, const std::string& name) const {
        const auto last = lastShown_.find(name);
        return last != lastShown_.end() && std::memcmp(&last->second, &request, sizeof request) == 0;
    }

    /// For a destructor.
    void awaitQuietly() noexcept {
        try {
            awaitReply();
        } catch (const std::exception& failure) {
            std::fprintf(stderr, "%s\n", failure.what());
        }
    }

    /// Counts the viewers that it has reached.
    int connections() const { return connections_; }

private:
    bool post(wire::Request request, const std::string& text, const Pixels* pixels) const {
        request.textBytes = std::uint32_t(text.size());
        const bool packs = pixels && !link_.empty() && compressor();
        request.flags |= packs ? wire::IsPacked : 0U;
        const std::string head = std::string(reinterpret_cast<const char*>(&request), sizeof request) + text;
        const bool isSent = write(head.data(), head.size());
        if (packs)
            writePacked(*pixels);
        else if (pixels)
            forEachRun(*pixels, [this](const void* data, std::size_t bytes) { write(data, bytes); });
        return isSent;
    }

    std::string readReply() const {
        wire::Reply reply;
        read(&reply, sizeof reply);
        std::string answer(reply.bytes, '\0');
        read(answer.data(), answer.size());
        if (reply.outcome == wire::Outcome::Missed)
            throw Missed(answer);
        if (reply.outcome != wire::Outcome::Done)
            throw Error(answer);
        return answer;
    }

    struct Missed : Error {
        using Error::Error;
    };
    struct Closed : Error {
        Closed() : Error("the viewer has been closed") {}
    };

    bool reconnect() {
        if (!path_.empty())
            return connectTo(path_);
        const char* chosen = std::getenv("TEXELVIEW_SOCKET");
        return ((!chosen || !*chosen) && connectTo(wire::privateFolder() + "/remote.sock")) ||
               connectTo(wire::socketPath());
    }

    bool connectTo(const std::string& path) {
        socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        sockaddr_un address{};
        address.sun_family = AF_UNIX;
        path.copy(address.sun_path, sizeof address.sun_path - 1);
        ucred peer{};
        socklen_t length = sizeof peer;
        if (connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
            getsockopt(socket_, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != geteuid()) {
            hangUp();
            return false;
        }
        length = sizeof address;
        address = {};
        getpeername(socket_, reinterpret_cast<sockaddr*>(&address), &length);
        const std::string listener(address.sun_path, strnlen(address.sun_path, sizeof address.sun_path));
        link_ = listener.rfind(wire::forwardedPrefix, 0) == 0 ? listener : "";
        const timeval patience{link_.empty() ? 0 : 1, 0};
        for (const int way : {SO_SNDTIMEO, SO_RCVTIMEO})
            setsockopt(socket_, SOL_SOCKET, way, &patience, sizeof patience);
        ++connections_;
        warnedOf_.clear();
        lastShown_.clear();
        return true;
    }

    void hangUp() {
        if (socket_ >= 0)
            ::close(socket_);
        socket_ = -1;
    }

    bool warn(const std::string& name, const Error& cause) {
        if (isStrict)
            throw cause;
        if (warnedOf_.insert(name).second)
            std::fprintf(stderr, "%s; carrying on\n", cause.what());
        return false;
    }

    /// The pixels as they are sent, in runs of whole rows.
    template <typename Take>
    static void forEachRun(const Pixels& pixels, Take take) {
        if (pixels.stride == pixels.rowBytes && !pixels.isBfloat)
            return take(pixels.first, pixels.rowBytes * pixels.rows());
        // A bfloat16 is the top half of a float.
        std::vector<std::uint32_t> floats(pixels.isBfloat ? pixels.rowBytes / 2 : 0);
        for (std::size_t y = 0; y < pixels.rows(); ++y) {
            const char* row = static_cast<const char*>(pixels.first) + y * pixels.stride;
            for (std::size_t i = 0; i < floats.size(); ++i) {
                std::uint16_t bits = 0;
                std::memcpy(&bits, row + 2 * i, sizeof bits);
                floats[i] = std::uint32_t{bits} << 16;
            }
            if (pixels.isBfloat)
                take(floats.data(), 2 * pixels.rowBytes);
            else
                take(row, pixels.rowBytes);
        }
    }

    using Compress = int (*)(void* packed, unsigned long* packedBytes, const void* plain, unsigned long bytes,
                             int level);

    /// zlib's; null without it, and where loading it would need a library to be linked.
    static Compress compressor() {
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
        static void* const zlib = dlopen("libz.so.1", RTLD_LAZY);
        return zlib ? reinterpret_cast<Compress>(dlsym(zlib, "compress2")) : nullptr;
#else
        return nullptr;
#endif
    }

    void writePacked(const Pixels& pixels) const {
        const std::size_t pixelBytes = std::size_t(pixels.shape.channels) * (pixels.shape.type[1] - '0');
        const std::size_t most = wire::mostPieceBytes / pixelBytes * pixelBytes;
        std::string piece;
        forEachRun(pixels, [&](const void* data, std::size_t bytes) {
            for (std::size_t done = 0, part = 0; done < bytes; done += part) {
                if (piece.size() == most)
                    writePiece(std::exchange(piece, {}), pixelBytes);
                part = std::min(bytes - done, most - piece.size());
                piece.append(static_cast<const char*>(data) + done, part);
            }
        });
        writePiece(piece, pixelBytes);
    }

    void writePiece(const std::string& piece, std::size_t pixelBytes) const {
        const std::size_t count = piece.size() / pixelBytes;
        std::vector<unsigned char> planes(piece.size());
        for (std::size_t plane = 0; plane < pixelBytes; ++plane)
            for (std::size_t i = 0; i < count; ++i)
                planes[plane * count + i] = piece[i * pixelBytes + plane];
        std::adjacent_difference(planes.begin(), planes.end(), planes.begin());
        std::vector<char> packed(2 * wire::mostPieceBytes);
        unsigned long bytes = packed.size();
        if (compressor()(packed.data(), &bytes, planes.data(), planes.size(), 1) != 0)
            throw std::bad_alloc();
        const wire::Piece header{std::uint32_t(count), std::uint32_t(bytes)};
        write(&header, sizeof header);
        write(packed.data(), bytes);
    }

    /// After a call that failed. A link that has gone silent ends no connection, but its socket is removed.
    bool mayGoOn() const {
        if (errno == EAGAIN && access(link_.c_str(), F_OK) != 0)
            throw Closed();
        return errno == EINTR || errno == EAGAIN;
    }

    /// A viewer that hangs up says why first, so a failure is left for read() to find.
    bool write(const void* data, std::size_t bytes) const {
        for (std::size_t done = 0; done < bytes;) {
            const ssize_t sent =
                send(socket_, static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
            if (sent < 0 && !mayGoOn()) {
                shutdown(socket_, SHUT_WR);
                return false;
            }
            done += sent > 0 ? sent : 0;
        }
        return true;
    }

    void read(void* data, std::size_t bytes) const {
        for (std::size_t done = 0; done < bytes;) {
            const ssize_t got = recv(socket_, static_cast<char*>(data) + done, bytes - done, 0);
            if (got == 0 || (got < 0 && !mayGoOn()))
                throw Closed();
            done += got > 0 ? got : 0;
        }
    }

    std::string path_;
    /// The socket of ssh that it has reached, if any.
    std::string link_;
    int socket_ = -1;
    int connections_ = 0;
    bool isReplyDue_ = false;
    std::map<std::string, wire::Request> lastShown_;
    /// The names of images, and an empty one for the viewer.
    std::set<std::string> warnedOf_;
};

#ifdef CUDART_VERSION
/// Also takes pixels on the current device, after the work that `stream` has been given. They go through the
/// host only if they are bfloat16, or the viewer is on the CPU or on another GPU. Unless `isStrict`, a frame
/// like the last of its name returns once it is copied, and the next call throws if the viewer then failed.
class CudaViewer : public Viewer {
public:
    using Viewer::Viewer;
    ~CudaViewer() {
        awaitQuietly();
        closeBuffer();
    }

    bool showOnDevice(const std::string& name, const Pixels& pixels, cudaStream_t stream,
                      Values values = Values::Data) {
        return deliver(name, [&] { sendFromDevice(requestToShow(pixels, values), name, pixels, stream); });
    }
    bool updateOnDevice(const std::string& name, const Pixels& pixels, int x, int y, cudaStream_t stream) {
        return deliver(name, [&] { sendFromDevice(requestToUpdate(pixels, x, y), name, pixels, stream); });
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
        // Until then the viewer may be reading the buffer.
        awaitReply();
        const std::size_t bytes = pixels.rowBytes * pixels.rows();
        int device = 0;
        check(cudaGetDevice(&device));
        if (!pixels.isBfloat &&
            (bytes > askedBytes_ || device != askedDevice_ || connections() != askedOn_)) {
            askForBuffer(request, device);
            askedBytes_ = bytes;
            askedDevice_ = device;
            askedOn_ = connections();
        }
        const bool isInBuffer = buffer_ && !pixels.isBfloat;
        onHost_.resize(isInBuffer ? 0 : bytes);
        check(cudaMemcpy2DAsync(isInBuffer ? buffer_ : onHost_.data(), pixels.rowBytes, pixels.first,
                                pixels.stride, pixels.rowBytes, pixels.rows(), cudaMemcpyDefault, stream));
        check(cudaStreamSynchronize(stream));
        if (isInBuffer)
            request.flags = wire::IsInBuffer;
        pixels.first = onHost_.data();
        pixels.stride = pixels.rowBytes;
        if (isInBuffer && !isStrict && hasTaken(request, name))
            return askLater(request, name);
        ask(request, name, isInBuffer ? nullptr : &pixels);
    }

    void* buffer_ = nullptr;
    std::size_t askedBytes_ = 0;
    int askedDevice_ = -1;
    int askedOn_ = 0;
    std::vector<char> onHost_;
};
#endif

} // namespace texelview::client
