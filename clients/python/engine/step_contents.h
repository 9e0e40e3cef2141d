#pragma once

#include <texel/error.h>
#include <texel/step.h>
#include <texel/user_kernel.h>

#include <algorithm>

// What a step's file holds, on its way from the program, which can read any format, to the engine inside
// Python, which loads no Qt and no codec. Both are of one build.
namespace texelview::python {

/// Takes values out of bytes, or puts them in.
class Reader {
public:
    static constexpr bool reads = true;
    explicit Reader(std::string_view bytes) : rest_(bytes) {}

    void bytes(void* place, std::size_t count) {
        if (count > rest_.size())
            throw texel::Error("the package and its engine do not match");
        std::copy_n(rest_.data(), count, static_cast<char*>(place));
        rest_.remove_prefix(count);
    }
    bool isAtEnd() const { return rest_.empty(); }

private:
    std::string_view rest_;
};

struct Writer {
    static constexpr bool reads = false;
    void bytes(const void* place, std::size_t count) {
        written.append(static_cast<const char*>(place), count);
    }

    std::string written;
};

template <typename... Values>
void passPlain(auto& stream, Values&... values) {
    static_assert((std::is_trivially_copyable_v<Values> && ...));
    (stream.bytes(&values, sizeof values), ...);
}

void passList(auto& stream, auto& list) {
    std::uint64_t count = list.size();
    passPlain(stream, count);
    list.resize(count);
    stream.bytes(list.data(), count * sizeof list[0]);
}

bool passFlag(auto& stream, bool flag) {
    passPlain(stream, flag);
    return flag;
}

void passSpace(auto& stream, texel::ColorSpace& space) {
    using texel::TransferCurve;
    texel::CurveParameters parameters = space.curve.parameters();
    TransferCurve::Tables tables = space.curve.tables() ? *space.curve.tables() : TransferCurve::Tables{};
    passPlain(stream, space.toSrgb, parameters);
    for (std::vector<float>& table : tables)
        passList(stream, table);
    space.curve = tables[0].empty() ? TransferCurve(parameters) : TransferCurve(tables);
}

template <typename Stream>
texel::Image passImage(Stream& stream, texel::Image image) {
    texel::Size size = image.size();
    texel::Format f = image.format();
    passPlain(stream, size, f.depth, f.hasAlpha, f.premultiplied, f.channels, f.meaning, f.floatsAreEncoded,
              f.isGrey, f.storedWhite, f.noData, f.declaredRange, f.holdsLabels, f.mayBePicture);
    passSpace(stream, f.space);
    if (Stream::reads)
        image = {size, f};
    for (int y = 0; y < size.height; ++y)
        stream.bytes(image.row(y), image.rowBytes());
    return image;
}

texel::KernelSource passKernel(auto& stream, const texel::KernelSource& given) {
    // An array for the result is made before the kernel runs.
    texel::KernelSource source{.text = given.text, .keepsChannels = true};
    passList(stream, source.text);
    std::vector<std::pair<std::string, std::string>> headers(given.headers.begin(), given.headers.end());
    std::uint64_t count = headers.size();
    passPlain(stream, count);
    headers.resize(count);
    for (auto& [name, text] : headers) {
        passList(stream, name);
        passList(stream, text);
    }
    source.headers = {headers.begin(), headers.end()};
    return source;
}

void passContents(auto& stream, texel::Step& step) {
    if (passFlag(stream, step.kernel != nullptr))
        step.kernel = std::make_shared<const texel::KernelSource>(
            passKernel(stream, step.kernel ? *step.kernel : texel::KernelSource()));
    if (passFlag(stream, step.image != nullptr))
        step.image = std::make_shared<const texel::SecondImage>(
            passImage(stream, step.image ? step.image->pixels() : texel::Image()));
    if (passFlag(stream, step.table != nullptr)) {
        texel::ColorTable table = step.table ? *step.table : texel::ColorTable();
        for (texel::ColorTable::Part* part : {&table.curves, &table.cube}) {
            passPlain(stream, part->size, part->low, part->high);
            passList(stream, part->entries);
        }
        step.table = std::make_shared<const texel::ColorTable>(std::move(table));
    }
    if (passFlag(stream, step.space.has_value()))
        passSpace(stream, step.space.emplace(step.space.value_or(texel::ColorSpace())));
}

} // namespace texelview::python
