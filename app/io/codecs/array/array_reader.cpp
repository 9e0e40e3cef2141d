#include "io/codecs/array/array_reader.h"

#include <algorithm>
#include <cstring>

namespace texelview::io {

ArrayReader::ArrayReader(ArrayLayout layout, const QString& letters, ReadElements read)
    : layout_(std::move(layout)), axes_(axesOfArray(layout_.shape, letters)), read_(std::move(read)),
      linesAreRows_(strideOf('X') < strideOf('Y') || size().height == 1) {}

int ArrayReader::channels() const {
    const Axis* axis = axisNamed(axes_, 'C');
    return axis && !axis->indexesFrames ? axis->length : 1;
}

std::int64_t ArrayReader::strideOf(char letter) const {
    const Axis* axis = axisNamed(axes_, letter);
    return axis ? layout_.strides[axis - axes_.data()] : 0;
}

void ArrayReader::addRuns(std::vector<Run>& runs, int frame, int firstChannel, texel::Image& image) const {
    std::int64_t offset = 0;
    for (const Axis& axis : axes_)
        offset += placeAlong(axes_, frame, axis.letter) * strideOf(axis.letter);
    const int together = strideOf('C') == 1 ? image.format().channels : 1;
    for (int channel = 0; channel < image.format().channels; channel += together)
        runs.push_back({offset + (firstChannel + channel) * strideOf('C'), &image, channel, together});
}

void ArrayReader::read(int frame, int firstChannel, texel::Image& image,
                       const std::function<void(double)>& advance) {
    if (const auto ready = ahead_.extract({frame, firstChannel}))
        return image.paste(ready.mapped(), {});
    ahead_.clear();
    std::vector<Run> runs;
    addRuns(runs, frame, firstChannel, image);

    // Where frames are interleaved, one costs as much reading as all.
    const std::int64_t along = strideOf(linesAreRows_ ? 'X' : 'Y');
    std::map<std::pair<int, int>, texel::Image> next;
    if (const Axes stacked = frameAxesOf(axes_);
        !stacked.empty() && strideOf(stacked.back().letter) < along) {
        const auto most = int(std::min<std::size_t>((128 << 20) / image.bytes(), 1024));
        const int left = stacked.back().length - 1 - placeAlong(axes_, frame, stacked.back().letter);
        for (int later = frame + 1; later <= frame + std::min(most, left); ++later)
            addRuns(runs, later, firstChannel,
                    next[{later, firstChannel}] = texel::Image(image.size(), image.format()));
    }

    std::ranges::sort(runs, {}, &Run::offset);
    for (auto first = runs.begin(); first != runs.end();) {
        const auto end = std::find_if(first + 1, runs.end(),
                                      [&](const Run& run) { return run.offset - first->offset >= along; });
        readTogether({first, end}, [&](double share) {
            if (advance)
                advance((double(first - runs.begin()) + share * double(end - first)) / double(runs.size()));
        });
        first = end;
    }
    ahead_ = std::move(next);
}

void ArrayReader::readTogether(std::span<const Run> runs, const std::function<void(double)>& advance) const {
    const std::int64_t bytes = texel::traitsOf(layout_.depth).bytes;
    const auto [length, lines] = linesAreRows_ ? size() : texel::Size{size().height, size().width};
    const std::int64_t along = strideOf(linesAreRows_ ? 'X' : 'Y') * bytes;
    const std::int64_t across = strideOf(linesAreRows_ ? 'Y' : 'X') * bytes;
    std::vector<std::byte> line((length - 1) * along +
                                (runs.back().offset + runs.back().count - runs[0].offset) * bytes);
    for (int i = 0; i < lines; ++i) {
        read_(runs[0].offset * bytes + i * across, line.data(), line.size());
        for (auto sample = line.begin(); layout_.isSwapped && sample != line.end(); sample += bytes)
            std::reverse(sample, sample + bytes);
        for (const auto& [offset, image, channel, count] : runs) {
            const std::int64_t pixel = image->format().pixelBytes();
            const std::int64_t step = linesAreRows_ ? pixel : std::int64_t(image->stride());
            const std::byte* from = &line[(offset - runs[0].offset) * bytes];
            std::byte* to =
                image->row(linesAreRows_ ? i : 0) + (linesAreRows_ ? 0 : i * pixel) + channel * bytes;
            if (along == step && count * bytes == step)
                std::memcpy(to, from, length * step);
            else
                for (std::int64_t j = 0; j < length; ++j)
                    std::memcpy(to + j * step, from + j * along, count * bytes);
        }
        advance(double(i + 1) / lines);
    }
}

} // namespace texelview::io
