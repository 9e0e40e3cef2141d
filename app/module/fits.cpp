// FITS, through CFITSIO. The planes of every image are frames.
#include "module/channel.h"
#include "module/protocol.h"

#include <fitsio.h>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>
#include <vector>

namespace texelview::module {
namespace {

constexpr long long blockBytes = 2880;

void check(int status) {
    if (status == MEMORY_ALLOCATION)
        throw std::bad_alloc();
    std::array<char, FLEN_STATUS> cause{};
    fits_get_errstatus(status, cause.data());
    if (status != 0)
        fail("damage", status == END_OF_FILE || status == READ_ERROR || status == NO_END ? "it is cut short"
                                                                                         : cause.data());
}

struct SampleKind {
    const char* name;
    int code;
    std::size_t bytes;
};

/// An image's unit, and how many of its planes come before those of the next.
struct Unit {
    int number;
    long long width, height, endPlane;
};

class FitsFile {
public:
    FitsFile() {
        struct stat file {};
        fstat(fileDescriptor, &file);
        size_ = file.st_size;
        int status = 0;
        char first = 0;
        const bool isZipped = pread(fileDescriptor, &first, 1, 0) == 1 && first == '\x1f';
        if (isZipped || size_ % blockBytes == 0) {
            fits_open_diskfile(&file_, inputPath.c_str(), READONLY, &status);
            // CFITSIO unzips it into memory.
            size_ = status == 0 ? file_->Fptr->filesize : size_;
        } else {
            // Many writers leave out the padding, which CFITSIO would miss.
            padded_.resize((size_ / blockBytes + 1) * blockBytes);
            for (long long done = 0, got = 1; done < size_ && got > 0; done += got)
                got = pread(fileDescriptor, &padded_[done], size_ - done, done);
            memory_ = padded_.data();
            memorySize_ = padded_.size();
            fits_open_memfile(&file_, "file", READONLY, &memory_, &memorySize_, 0, nullptr, &status);
        }
        check(size_ < blockBytes && status != 0 ? END_OF_FILE : status);
        listUnits();
    }

    int planes() const { return int(units_.back().endPlane); }

    Pixels describe(int frame) {
        const auto unit = std::ranges::upper_bound(units_, frame, {}, &Unit::endPlane);
        int status = 0;
        check(fits_movabs_hdu(file_, unit->number, nullptr, &status));
        say("width", double(unit->width));
        say("height", double(unit->height));
        say("channels", 1);
        say("alpha", -1);
        say("data");
        if (isCutShort_)
            say("cut");
        if (hasTables_)
            say("unread", "tables");
        describeCards();
        const SampleKind kind = describeSamples();
        const long long plane = frame - (unit == units_.begin() ? 0 : unit[-1].endPlane);
        return {std::size_t(unit->width * unit->height) * kind.bytes, [=, this, shape = *unit](void* pixels) {
                    read(shape, plane, kind, static_cast<char*>(pixels));
                }};
    }

private:
    void listUnits() {
        long long end = 0;
        for (int number = 1, status = 0; fits_movabs_hdu(file_, number, nullptr, &status) == 0; ++number) {
            long long header = 0, data = 0;
            int type = 0, axes = 0;
            check(fits_get_hduaddrll(file_, &header, &data, &end, &status));
            fits_get_hdu_type(file_, &type, &status);
            std::array<long long, 16> sides{};
            if (type == IMAGE_HDU && fits_get_img_dim(file_, &axes, &status) == 0 && axes > 0)
                check(fits_get_img_sizell(file_, int(sides.size()), sides.data(), &status));
            double planes = axes >= 2 && sides[0] > 0 && sides[1] > 0 ? 1 : 0;
            for (int axis = 2; axis < std::min(axes, int(sides.size())); ++axis)
                planes *= double(sides[axis]);
            const double bytes =
                planes > 0 && !isCompressed()
                    ? planes * double(sides[0]) * double(sides[1]) * std::abs(valueOf("BITPIX", 8)) / 8
                    : double(end - data - blockBytes + 1);
            isCutShort_ |= end > data && double(data) + bytes > double(size_);
            hasTables_ |= planes == 0 && end > data;
            const double before = units_.empty() ? 0 : double(units_.back().endPlane);
            if (before + planes > 1 << 24)
                fail("unsupported", "FITS with so many planes");
            if (planes > 0)
                units_.push_back({number, sides[0], sides[1], static_cast<long long>(before + planes)});
        }
        isCutShort_ |= startsExtension(end);
        if (units_.empty())
            isCutShort_ ? fail("damage", "it is cut short")
                        : fail("unsupported", "FITS that holds only tables or spectra");
    }

    /// Also where the file ends within that word.
    static bool startsExtension(long long offset) {
        std::string word(8, 0);
        word.resize(std::max<ssize_t>(pread(fileDescriptor, word.data(), word.size(), offset), 0));
        return !word.empty() && std::string_view("XTENSION").starts_with(word);
    }

    bool isCompressed() const {
        int status = 0;
        return fits_is_compressed_image(file_, &status) != 0;
    }

    double valueOf(const char* key, double usual) const {
        int status = 0;
        double value = 0;
        return fits_read_key_dbl(file_, key, &value, nullptr, &status) == 0 ? value : usual;
    }

    void describeCards() const {
        static const std::regex layout(
            "SIMPLE|XTENSION|EXTEND|BITPIX|NAXIS\\d*|[PG]COUNT|BZERO|BSCALE|BLANK|ROWORDER");
        int count = 0, status = 0;
        fits_get_hdrspace(file_, &count, nullptr, &status);
        for (int card = 1; card <= std::min(count, 1000); ++card) {
            std::array<char, FLEN_CARD> key{}, value{};
            if (status = 0;
                fits_read_keyn(file_, card, key.data(), value.data(), nullptr, &status) != 0 || value[0] == 0)
                continue;
            static const std::regex quotes("^'| *'$");
            say("field", std::string(key.data()) + '\t' + std::regex_replace(value.data(), quotes, ""));
            if (!std::regex_match(key.data(), layout))
                say("header");
        }
    }

    /// Whole numbers stay so under an offset that only makes them signed or unsigned.
    SampleKind describeSamples() {
        int bits = 0, status = 0;
        check(fits_get_img_type(file_, &bits, &status));
        const double scale = valueOf("BSCALE", 1), zero = valueOf("BZERO", 0);
        const bool flipsSign = bits > 0 && scale == 1 && zero == (bits == 8 ? -128 : std::exp2(bits - 1));
        const bool isWhole = bits > 0 && (flipsSign || (scale == 1 && zero == 0));
        const bool isUnsigned = (bits == 8) != flipsSign;
        const SampleKind kind =
            !isWhole     ? (bits == -32 || bits == 8 || bits == 16 ? SampleKind{"float32", TFLOAT, 4}
                                                                   : SampleKind{"float64", TDOUBLE, 8})
            : bits == 8  ? (isUnsigned ? SampleKind{"uint8", TBYTE, 1} : SampleKind{"int8", TSBYTE, 1})
            : bits == 16 ? (isUnsigned ? SampleKind{"uint16", TUSHORT, 2} : SampleKind{"int16", TSHORT, 2})
            : bits == 32
                ? (isUnsigned ? SampleKind{"uint32", TUINT, 4} : SampleKind{"int32", TINT, 4})
                : (isUnsigned ? SampleKind{"uint64", TULONGLONG, 8} : SampleKind{"int64", TLONGLONG, 8});
        say("type", kind.name);
        if (const double blank = valueOf("BLANK", valueOf("ZBLANK", NAN)); isWhole && std::isfinite(blank))
            say("nodata", blank + zero);
        // Among plain floats, the search for blanks would also take infinities and the smallest numbers.
        blanksAreNan_ = !isWhole && (bits > 0 || isCompressed());
        return kind;
    }

    void read(const Unit& unit, long long plane, SampleKind kind, char* pixels) const {
        int status = 0;
        std::array<char, FLEN_VALUE> order{};
        fits_read_key_str(file_, "ROWORDER", order.data(), nullptr, &status);
        float nan = NAN;
        double wideNan = NAN;
        void* blank = !blanksAreNan_ ? nullptr : kind.code == TFLOAT ? static_cast<void*>(&nan) : &wideNan;
        const std::size_t rowBytes = unit.width * kind.bytes;
        // Of a file that is cut short, the rows that are there.
        const long long rows = isCutShort_ ? 1 : unit.height;
        status = 0;
        for (long long y = 0; y < unit.height && status == 0; y += rows) {
            int hasBlanks = 0;
            fits_read_img(file_, kind.code, 1 + (plane * unit.height + y) * unit.width, rows * unit.width,
                          blank, pixels + y * rowBytes, &hasBlanks, &status);
        }
        check(isCutShort_ ? 0 : status);
        // The first row is the bottom one, unless the file says otherwise.
        for (long long y = 0; y < unit.height / 2 && std::string_view(order.data()) != "TOP-DOWN"; ++y)
            std::swap_ranges(pixels + y * rowBytes, pixels + (y + 1) * rowBytes,
                             pixels + (unit.height - 1 - y) * rowBytes);
    }

    fitsfile* file_ = nullptr;
    long long size_ = 0;
    std::vector<char> padded_;
    void* memory_ = nullptr;
    std::size_t memorySize_ = 0;
    std::vector<Unit> units_;
    bool isCutShort_ = false;
    bool hasTables_ = false;
    bool blanksAreNan_ = false;
};

} // namespace

void servePlugin(const std::string&) {
    FitsFile file;
    serve(file.planes(), [&](int frame) { return file.describe(frame); });
}

} // namespace texelview::module
