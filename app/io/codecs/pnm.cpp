#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"
#include "io/color/output_color.h"

#include <QtEndian>

#include <algorithm>

// The Netpbm family: PBM, PGM and PPM in text and in binary, PAM, and PFM.
namespace texelview::io {
namespace {

bool isSpace(int byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// Words between white space and comments.
class WordReader : public ByteReader {
public:
    using ByteReader::ByteReader;

    char firstOfWord() {
        int byte = nextOutsideComments();
        while (isSpace(byte))
            byte = nextOutsideComments();
        return char(byte);
    }

    /// Also takes the one character that ends the word.
    std::string word() {
        std::string text(1, firstOfWord());
        while (!atEnd() && text.size() < 64) {
            const int byte = nextOutsideComments();
            if (isSpace(byte))
                break;
            text += char(byte);
        }
        return text;
    }

    double number() {
        bool good = false;
        const double value = QByteArrayView(word()).toDouble(&good);
        if (!good || !std::isfinite(value))
            throw Damaged("it has text where a number belongs");
        return value;
    }

private:
    int nextOutsideComments() {
        int byte = next();
        if (byte == '#')
            while (byte != '\n' && byte != '\r')
                byte = next();
        return byte;
    }
};

class PnmDecoder : public ImageDecoder {
public:
    explicit PnmDecoder(const InputFile& source) : source_(source) {
        WordReader words(source);
        const char kind = words.word().back();
        isText_ = kind <= '3';
        if (kind == '7')
            readPamHeader(words);
        else
            readPlainHeader(words, kind);
        layout_.colors = layout_.channels >= 3 ? 3 : 1;
        header_.hasAlpha = layout_.alpha = layout_.channels > layout_.colors;
        header_.model = layout_.colors == 1 ? ColorModel::Gray : ColorModel::Rgb;
        header_.depth = layout_.depth();
        if (kind == 'f')
            header_.channels = 1;
        if (layout_.maximum != 255 && layout_.maximum != 65535)
            header_.storedWhite = layout_.bits == 1 ? 1 : layout_.maximum;
        offset_ = words.position();
        const std::int64_t end =
            offset_ + std::int64_t(layout_.rowBytes(header_.size.width)) * header_.size.height;
        if (!isText_ && end + 8 <= source.size() && source.bytes(end, 1) == "P") {
            header_.remarks << Text::tr("Only the first of its images is read.");
            header_.unreadParts << Text::tr("its other images");
        }
    }

    void checkLength() const override {
        const auto [width, height] = header_.size;
        source_.require(offset_,
                        std::int64_t(isText_ ? width * layout_.channels : layout_.rowBytes(width)) * height);
    }

    void decode(DecodeTarget& canvas) override {
        const auto [width, height] = header_.size;
        std::vector<std::uint8_t> stored(layout_.rowBytes(width)), scratch;
        WordReader words(source_, offset_);
        for (int y = 0; y < height; ++y) {
            if (isText_)
                readTextRow(words, stored);
            else
                source_.read(offset_ + std::int64_t(y * stored.size()), stored.data(), stored.size());
            checkRange(stored);
            const bool bottomUp = layout_.type == SampleType::Float;
            const void* samples =
                widenSamples(layout_, stored.data(), std::size_t(width) * layout_.channels, scratch);
            placeSamples(layout_, samples, width, canvas.image, {0, bottomUp ? height - 1 - y : y});
            canvas.finishedRows(y + 1);
        }
    }

private:
    void readPlainHeader(WordReader& words, char kind) {
        const double width = words.number();
        header_.size = texel::checkedSize(width, words.number());
        layout_.channels = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;
        if (kind == '1' || kind == '4') {
            layout_.bits = 1;
            layout_.inverted = true;
        } else if (kind == 'F' || kind == 'f') {
            layout_.bits = 32;
            layout_.type = SampleType::Float;
            // The scale's size is a note on the unit, and changes no value.
            layout_.bigEndian = words.number() > 0;
        } else {
            setMaximum(words.number());
        }
    }

    void readPamHeader(WordReader& words) {
        double width = 0, height = 0, channels = 0, maximum = 0;
        for (std::string key = words.word(); key != "ENDHDR"; key = words.word()) {
            if (key == "WIDTH")
                width = words.number();
            else if (key == "HEIGHT")
                height = words.number();
            else if (key == "DEPTH")
                channels = words.number();
            else if (key == "MAXVAL")
                maximum = words.number();
            else if (key.starts_with("CMYK"))
                throw unsupported("CMYK PAM");
        }
        header_.size = texel::checkedSize(width, height);
        if (channels < 1 || channels > 4)
            throw unsupported("PAM other than grey or RGB");
        layout_.channels = int(channels);
        setMaximum(maximum);
    }

    void setMaximum(double maximum) {
        if (maximum < 1 || maximum > 65535)
            throw Damaged("its maximum value is not from 1 to 65535");
        layout_.maximum = std::uint32_t(maximum);
        layout_.bits = maximum > 255 ? 16 : 8;
        layout_.bigEndian = true;
    }

    void checkRange(const std::vector<std::uint8_t>& stored) const {
        for (std::size_t i = 0; header_.storedWhite != 0 && layout_.bits > 1 && i < stored.size();
             i += layout_.bits / 8)
            if ((layout_.bits == 8 ? stored[i] : qFromBigEndian<quint16>(&stored[i])) > layout_.maximum)
                throw Damaged("a value is out of range");
    }

    /// Into the form that a binary file would hold.
    void readTextRow(WordReader& words, std::vector<std::uint8_t>& stored) const {
        std::ranges::fill(stored, 0);
        for (int i = 0; i < header_.size.width * layout_.channels; ++i) {
            const double value = layout_.bits == 1 ? words.firstOfWord() - '0' : words.number();
            if (value < 0 || value > std::max(layout_.maximum, 1U))
                throw Damaged("a value is out of range");
            if (layout_.bits == 1)
                stored[i / 8] |= int(value) << (7 - i % 8);
            else if (layout_.bits == 8)
                stored[i] = std::uint8_t(value);
            else
                qToBigEndian(quint16(value), &stored[2 * i]);
        }
    }

    const InputFile& source_;
    SampleLayout layout_;
    bool isText_ = false;
    std::int64_t offset_ = 0;
};

} // namespace

std::unique_ptr<ImageDecoder> openPnm(const InputFile& source, const ReadOptions&) {
    return std::make_unique<PnmDecoder>(source);
}

void writePfm(const EncodeJob& job) {
    job.file.append(QString("P%1\n%2 %3\n-1.0\n")
                        .arg(job.isGrey() ? 'f' : 'F')
                        .arg(job.image.width())
                        .arg(job.image.height())
                        .toLatin1());
    const Flattener flattener(job.image, job.options.background);
    std::vector<float> row(std::size_t(job.image.width()) * 3);
    for (int y = job.image.height() - 1; y >= 0; --y) {
        job.checkStop();
        flattener.srgbRow(y, row.data());
        for (std::size_t x = 0; job.isGrey() && 3 * x < row.size(); ++x)
            row[x] = row[3 * x + 1];
        job.file.append(row.data(), row.size() / (job.isGrey() ? 3 : 1) * sizeof(float));
    }
}

} // namespace texelview::io
