#include "io/codecs/array/npy.h"
#include "io/codecs/encoder.h"
#include "io/support/parallel.h"
#include "io/support/recast.h"

#include <QRegularExpression>

#include <cstring>

namespace texelview::io {

namespace {

/// Whether a reader who must guess finds the same rows, columns and channels.
bool readsBack(const Axes& axes) {
    if (axes.size() > 6)
        return false;
    const std::vector<std::int64_t> shape = shapeOf(axes);
    const QString guess = guessedLetters(shape);
    const auto channels = guess.indexOf('C');
    return guess.indexOf('Y') == lettersOf(axes).indexOf('Y') &&
           (channels < 0 || shape[channels] > 4 || axes[channels].letter == 'C' ||
            (shape[channels] == 1 && axes.size() > 3));
}

/// The input's, as far as the output still has them.
Axes axesToWrite(const EncodeJob& job) {
    Axes axes = job.metadata.axes.empty() ? Axes{{'Y'}, {'X'}} : job.metadata.axes;
    const bool isArray = job.metadata.axesOrigin != AxesOrigin::File;
    const auto holdsChannels = [](const Axis& axis) {
        return !axis.indexesFrames && axis.letter != 'Y' && axis.letter != 'X';
    };
    if (frameCountOf(axes) != job.pageCount) {
        std::erase_if(axes, std::mem_fn(&Axis::indexesFrames));
        if (job.pageCount > 1)
            axes.insert(axes.begin(), {'N', job.pageCount, true});
    }
    if (!isArray)
        std::erase_if(axes, holdsChannels);
    const Axis channels{axisNamed(frameAxesOf(axes), 'C') ? 'S' : 'C', job.bandCount()};
    if (job.bandCount() > 1 && std::ranges::none_of(axes, holdsChannels))
        axes.push_back(channels);
    for (Axis& axis : axes)
        if (!axis.indexesFrames)
            axis.length = axis.letter == 'Y'   ? job.image.height()
                          : axis.letter == 'X' ? job.image.width()
                                               : job.bandCount();
    if (job.metadata.axesOrigin != AxesOrigin::User && !readsBack(axes)) {
        std::erase_if(axes, holdsChannels);
        axes.push_back(channels);
    }
    return axes;
}

void writeElements(const EncodeJob& job) {
    const Bands bands(job.image);
    for (int band = 0; band < bands.count(); ++band) {
        job.checkStop();
        QByteArray rows(qsizetype(job.bandRowBytes()) * (bands.bottom(band) - bands.top(band)),
                        Qt::Uninitialized);
        for (int y = bands.top(band); y < bands.bottom(band); ++y)
            job.packBands(y, rows.data() + (y - bands.top(band)) * job.bandRowBytes());
        job.file.append(rows);
    }
}

/// Puts a page's elements where those axes have them, in the whole array.
void scatterElements(const EncodeJob& page, int index, const Axes& axes, QByteArray& elements) {
    const int bytes = bytesPerSample(page.image.format().depth);
    std::int64_t start = 0, down = 0, across = 0, along = 0;
    for (std::int64_t stride = bytes; const Axis& axis : Axes(axes.rbegin(), axes.rend())) {
        if (axis.indexesFrames)
            start += placeAlong(axes, index + 1, axis.letter) * stride;
        else
            (axis.letter == 'Y' ? down : axis.letter == 'X' ? across : along) = stride;
        stride *= axis.length;
    }
    std::vector<std::byte> row(page.bandRowBytes());
    char* const first = elements.data() + start;
    for (int y = 0; y < page.image.height(); ++y) {
        page.checkStop();
        page.packBands(y, row.data());
        const std::byte* from = row.data();
        for (int x = 0, bands = page.bandCount(); x < page.image.width(); ++x)
            for (int band = 0; band < bands; ++band, from += bytes)
                std::memcpy(first + y * down + x * across + band * along, from, bytes);
    }
}

QByteArray headerFor(const EncodeJob& job, const Axes& axes) {
    const texel::Depth depth = job.image.format().depth;
    const QString code = job.metadata.isBoolean && depth == texel::Depth::U8 ? "b1" : codeOf(depth).c_str();
    QByteArray dictionary =
        QString("{'descr': '%1%2', 'fortran_order': False, 'shape': (%3), }")
            .arg(code.endsWith('1') ? "|" : "<", code, shapeText(shapeOf(axes)).replace('x', ", "))
            .toLatin1();
    // The elements start at a multiple of 64 bytes.
    dictionary = dictionary.leftJustified(117, ' ') + '\n';
    return npySignature.toByteArray() + '\1' + '\0' + char(dictionary.size()) + '\0' + dictionary;
}

} // namespace

void writeNpy(const EncodeJob& job) {
    const texel::Depth depth = job.image.format().depth;
    const Axes axes = axesToWrite(job);
    job.file.append(headerFor(job, axes));

    QString order;
    for (const Axis& axis : axes)
        order += axis.indexesFrames ? 'N' : axis.letter == 'S' ? 'C' : axis.letter;
    const bool isInterleaved = order.contains(QRegularExpression("^N*YXC?$"));
    const bool isPlanar = order.contains(QRegularExpression("^N*CYX$")) && job.furtherLayers.empty();
    QByteArray scattered(
        isInterleaved || isPlanar ? 0 : qsizetype(job.bandRowBytes()) * job.image.height() * job.pageCount,
        Qt::Uninitialized);
    job.forEachPage([&](const EncodeJob& page, int index) {
        // An array has no white, so it takes the file's own numbers.
        const texel::Format& format = page.image.format();
        const texel::Image numbers =
            format.storedWhite == 0
                ? page.image
                : recast(page.image, depth, format.white() / texel::traitsOf(depth).white).image;
        const EncodeJob own{numbers,       page.metadata, page.options,      page.file,
                            page.channels, page.remarks,  page.furtherLayers};
        if (isInterleaved)
            writeElements(own);
        else if (!isPlanar)
            scatterElements(own, index, axes, scattered);
        else
            for (const int channel : page.channels)
                writeElements({numbers, page.metadata, page.options, page.file, {channel}, page.remarks});
    });
    job.file.append(scattered);
}

} // namespace texelview::io
