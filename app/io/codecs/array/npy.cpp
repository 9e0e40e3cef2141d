#include "io/codecs/array/npy.h"

#include "base/messages.h"
#include "io/codecs/bands.h"

#include <QMap>
#include <QRegularExpression>
#include <QtEndian>

namespace texelview::io {

namespace {

texel::Depth depthOfNumpy(const QString& code) {
    if (const auto depth = depthWithCode(code.toStdString()))
        return *depth;
    const QMap<QChar, const char*> kinds{{'O', "objects"},   {'V', "records"},     {'c', "complex numbers"},
                                         {'S', "text"},      {'U', "text"},        {'M', "dates"},
                                         {'m', "durations"}, {'f', "long doubles"}};
    throw unsupported(std::string("a NumPy array of ") + kinds.value(code.front(), "this type"));
}

/// What the pattern's group matches of the value.
QString valueIn(const QString& dictionary, const char* key, const char* pattern) {
    const auto match =
        QRegularExpression(QString(R"(['"]%1['"]\s*:\s*)").arg(key) + pattern).match(dictionary);
    if (!match.hasMatch())
        throw Damaged(std::string("its header has no ") + key);
    return match.captured(1);
}

/// Nothing is in doubt where only rows, columns and a pixel's few channels are longer than 1.
bool isInDoubt(const Axes& axes) {
    const Axis* channels = axisNamed(axes, 'C');
    return frameCountOf(axes) > 1 || (channels && channels->length > 1 && channels != &axes.back());
}

class NpyDecoder : public ArrayDecoder {
public:
    NpyDecoder(const InputFile& source, const ReadOptions& options) : source_(source), array_(reading()) {
        describe(array_, reading(), options);
    }

    bool select(const ReadOptions& options) override {
        return !header_.layersAreBands && ImageDecoder::select(options);
    }
    void checkLength() const override { source_.require(0, array_.end); }

    /// Saving again to an open file puts one array behind another.
    QStringList unreadParts() const override {
        return array_.end < source_.size() ? QStringList{Text::tr("the arrays behind its first")}
                                           : QStringList();
    }

private:
    ReadElements reading() const { return std::bind_front(&InputFile::read, &source_); }

    const InputFile& source_;
    const NpyHeader array_;
};

} // namespace

NpyHeader::NpyHeader(const ReadElements& read) {
    const auto bytesAt = [&](std::int64_t offset, qsizetype count) {
        QByteArray bytes(count, Qt::Uninitialized);
        read(offset, bytes.data(), count);
        return bytes;
    };
    const QByteArray opening = bytesAt(0, 8);
    if (!opening.startsWith(npySignature))
        throw Damaged("it holds no NumPy array");
    const int lengthBytes = opening[6] == 1 ? 2 : 4;
    const auto length = qFromLittleEndian<quint32>(bytesAt(8, lengthBytes).leftJustified(4, 0).constData());
    if (length > 1 << 20)
        throw Damaged("its header is absurdly large");
    const QString dictionary = QString::fromUtf8(bytesAt(8 + lengthBytes, length));
    start = 8 + lengthBytes + length;

    if (valueIn(dictionary, "descr", R"((\[|['"]))") == "[")
        throw unsupported("a NumPy array of records");
    const QString code = valueIn(dictionary, "descr", R"(['"][<>|=]?([^<>|='"]+)['"])");
    isBoolean = code == "b1" || code == "?";
    layout.depth = isBoolean ? texel::Depth::U8 : depthOfNumpy(code);
    layout.isSwapped = valueIn(dictionary, "descr", R"(['"](.))") == ">";

    // Python 2 wrote an L behind long integers.
    const QString sides =
        valueIn(dictionary, "shape", R"(\(([\d\sL,]*)\))").remove(QRegularExpression(R"([\sL])"));
    for (const QString& side : sides.split(',', Qt::SkipEmptyParts))
        layout.shape.push_back(std::int64_t(std::min(side.toDouble(), 1e18)));
    guessedLetters(layout.shape);
    const bool isFortran = valueIn(dictionary, "fortran_order", "(True|False)") == "True";
    layout.strides.resize(layout.shape.size());
    constexpr std::int64_t pastAnyFile = std::int64_t{1} << 56;
    std::int64_t elements = 1;
    for (std::size_t i = 0; i < layout.shape.size(); ++i) {
        const std::size_t axis = isFortran ? i : layout.shape.size() - 1 - i;
        layout.strides[axis] = elements;
        elements = layout.shape[axis] > pastAnyFile / elements ? pastAnyFile : elements * layout.shape[axis];
    }
    end = start + elements * bytesPerSample(layout.depth);
}

void ArrayDecoder::describe(const NpyHeader& array, const ReadElements& read, const ReadOptions& options) {
    const bool isGuess = options.axes.isEmpty();
    reader_.emplace(array.layout, isGuess ? guessedLetters(array.layout.shape) : options.axes,
                    [read, start = array.start](std::int64_t offset, void* data, std::size_t bytes) {
                        read(start + offset, data, bytes);
                    });
    const Axes& axes = reader_->axes();
    header_ = {.size = reader_->size(),
               .depth = array.layout.depth,
               .channels = reader_->channels(),
               .isData = true,
               .frameCount = frameCountOf(axes)};
    header_.metadata.axes = axes;
    header_.metadata.axesOrigin = isGuess ? AxesOrigin::Guess : AxesOrigin::User;
    header_.metadata.isBoolean = array.isBoolean;
    if (array.isBoolean)
        header_.declaredRange = {0, 1};
    if (reader_->channels() == 1)
        header_.channelNames[0] = "Y";
    firstChannel_ = reader_->channels() > 4 ? chooseBands(header_, {}, reader_->channels(), options)[0] : 0;
    if (isGuess && isInDoubt(axes))
        header_.remarks << Text::tr("Its axes, %1, were taken as %2; --axes names others.")
                               .arg(shapeText(array.layout.shape), lettersOf(axes));
    seek(frameIndex(options, header_.frameCount));
}

bool ArrayDecoder::seek(int frame) {
    frame_ = frame + 1;
    return true;
}

void ArrayDecoder::decode(DecodeTarget& canvas) {
    reader_->read(frame_, firstChannel_, canvas.image, [&](double share) { canvas.advance(share); });
}

std::unique_ptr<ImageDecoder> openNpy(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<NpyDecoder>(source, options);
}

} // namespace texelview::io
