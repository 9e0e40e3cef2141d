#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"
#include "steps/formula/formula_kernels.h"
#include "steps/formula/program.h"

namespace texel::detail {

namespace {

using namespace host;

/// One of a formula's images, as a plane for each channel.
class Input {
public:
    Input(const Neighbourhood& filter, const HostPlane& plane, const Operand& meaning)
        : filter_(filter), plane_(plane), meaning_(meaning), decode_(leftStraight(meaning.encoding), true) {}

    /// The planes follow each other, each of the box's rows `pitch` apart.
    std::vector<float> read(Rect box, int pitch) const {
        const std::size_t size = std::size_t(pitch) * box.height;
        std::vector<float> planes(4 * size);
        std::vector<Rgba> row(pitch + 1);
        const std::span pixels(row.data(), box.width);
        const bool isStraight = meaning_.encoding.straight;
        // The second image may be transparent where the first is not.
        const bool isPlain = meaning_.encoding.isData || (!meaning_.image && filter_.lanes < 4);
        for (int y = 0; y < box.height; ++y) {
            decode_.withEdges(plane_, box.x, box.right(), box.y + y, filter_.step.edge, row.data());
            if (!isPlain)
                for (Rgba& p : pixels)
                    p = math::straightForFormula(p, isStraight, false);
            if (meaning_.matrix != identityMatrix)
                std::ranges::transform(pixels, row.begin(), toColorMatrix(meaning_.matrix));
            if (meaning_.encodes)
                applyCurve(filter_.curve, true, pixels);
            float* first = &planes[std::size_t(y) * pitch];
            fastest<FormulaKernels>().split(row.data(), box.width,
                                            {first, first + size, first + 2 * size, first + 3 * size});
        }
        return planes;
    }

private:
    static Encoding leftStraight(Encoding encoding) {
        encoding.straight = false;
        return encoding;
    }

    const Neighbourhood& filter_;
    const HostPlane& plane_;
    Operand meaning_;
    RowDecoder decode_;
};

} // namespace

void formulaOnHost(const Neighbourhood& filter, const Job& job) {
    const FormulaProgram program(filter, job.pass.size);
    std::vector inputs{Input(filter, job.source, {.encoding = job.pass.in})};
    if (!job.operands.empty())
        inputs.emplace_back(filter, hostPlane(*job.operands[0]), job.pass.operands[0]);
    const RowEncoder encode(job.pass.out);
    const FormulaKernels& kernels = fastest<FormulaKernels>();
    const int reach = filter.reach;
    forEachTile(job.pass.needed, {8 * formulaRun, 8 + 8 * reach}, job.stop, [&](Rect part) {
        const Rect box = grown(part, reach);
        const int pitch = (part.width + formulaRun - 1) / formulaRun * formulaRun + 16;
        std::vector<std::vector<float>> images(inputs.size());
        std::ranges::transform(inputs, images.begin(),
                               [&](const Input& input) { return input.read(box, pitch); });
        std::vector<float> slots(std::size_t(program.slotCount) * formulaRun);
        std::vector<float> columns(pitch);
        for (int x = 0; x < pitch; ++x)
            columns[x] = program.columns(part.x + x);
        const Scratch pixels(formulaRun);
        for (int y = 0; y < part.height; ++y) {
            for (int x = 0; x < part.width; x += formulaRun) {
                FormulaRow row{.pitch = pitch,
                               .slots = slots.data(),
                               .columns = &columns[x],
                               .row = program.rows(part.y + y)};
                for (std::size_t image = 0; image < images.size(); ++image)
                    for (int c = 0; c < 4; ++c)
                        row.planes[image][c] =
                            &images[image][std::size_t(c * box.height + y + reach) * pitch + x + reach];
                kernels.run(program.instructions.data(), int(program.instructions.size()), row);

                const auto result = [&](int c) -> const float* {
                    return c < program.results ? &slots[std::size_t(c) * formulaRun]
                           : c == 3            ? row.planes[0][3]
                                               : slots.data();
                };
                const int count = std::min(formulaRun, part.width - x);
                kernels.join({result(0), result(1), result(2), result(3)}, count, pixels.data());
                if (filter.hasAlpha())
                    for (Rgba& p : std::span(pixels.data(), count))
                        p = math::workingOfFormula(p, false, filter.keepsLight);
                encode(pixels.data(), count, job.target.at(part.x + x, part.y + y));
            }
        }
    });
}

} // namespace texel::detail
