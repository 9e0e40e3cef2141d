#include "runtime/cuda/device_tables.h"

namespace texel::cuda {
namespace {

using detail::Span;

/// Lays arrays end to end, each on a 16-byte boundary, for one upload.
class Packer {
public:
    template <typename Value>
    std::size_t add(const std::vector<Value>& values) {
        const std::size_t offset = (bytes_.size() + 15) / 16 * 16;
        bytes_.resize(offset);
        const auto added = std::as_bytes(std::span(values));
        bytes_.insert(bytes_.end(), added.begin(), added.end());
        return offset;
    }
    std::span<const std::byte> bytes() const { return bytes_; }

private:
    std::vector<std::byte> bytes_;
};

template <typename Value>
const Value* at(const DeviceMemory::Block& block, std::size_t offset) {
    return reinterpret_cast<const Value*>(block.get() + offset);
}

std::vector<ColumnTile> columnTiles(const detail::WeightTable& table, int mostColumns) {
    constexpr int mostGroups = 256;
    std::vector<ColumnTile> tiles;
    if (table.stride > mostColumns)
        return tiles;
    for (int group = 0; group < std::ssize(table.spans); ++group) {
        const Span span = table.spans[group];
        if (!tiles.empty()) {
            auto& [groups, columns] = tiles.back();
            const int first = std::min(columns.first, span.first);
            const int count = std::max(columns.first + columns.count, span.first + span.count) - first;
            if (count <= mostColumns && groups.count < mostGroups) {
                columns = {first, count};
                ++groups.count;
                continue;
            }
        }
        tiles.push_back({{group, 1}, span});
    }
    return tiles;
}

Curve formulaOf(const TransferCurve& curve) {
    if (curve == TransferCurve::linear())
        return {.gamma = 1, .scale = 1, .slope = 1, .knee = INFINITY};
    const CurveParameters& p = curve.parameters();
    return {float(p.gamma), float(p.scale), float(p.offset), float(p.slope), float(p.knee)};
}

LevelFormula inverseOf(const Curve& c, float white) {
    return {c.knee * c.slope, c.slope > 0 ? white / c.slope : 0, white / c.scale, 1 / c.gamma,
            -white * c.offset / c.scale};
}

SampleLayout layoutOf(const detail::Plane& plane, const detail::Encoding& encoding) {
    const SampleTraits& traits = traitsOf(encoding.depth);
    return {encoding.depth,
            std::uint8_t(encoding.channels),
            std::uint8_t(traits.bytes),
            encoding.straight,
            encoding.isData,
            traits.isFloat,
            ArrayLayout::of(encoding.depth, encoding.channels).elementBytes > traits.bytes,
            encoding.hasOwnKernels(),
            float(encoding.unit()),
            float(1 / encoding.unit()),
            arrayOf(plane).holdsHalves()};
}

} // namespace

std::shared_ptr<const DeviceTables::StoredCurve> DeviceTables::curve(const TransferCurve& curve) {
    return curves_.get(curve, [&] {
        std::vector<float> light8(256);
        for (int level = 0; level < 256; ++level)
            light8[level] = float(curve.toLinear(level / 255.0));
        Packer packer;
        packer.add(light8);
        std::size_t offsets[3]{};
        const auto* tables = curve.tables();
        for (int channel = 0; tables && channel < 3; ++channel)
            offsets[channel] = packer.add((*tables)[channel]);

        StoredCurve stored{memory_.upload(packer.bytes()), formulaOf(curve)};
        stored.light8 = at<float>(stored.block, 0);
        for (int channel = 0; tables && channel < 3; ++channel) {
            stored.curve.tables[channel] = at<float>(stored.block, offsets[channel]);
            stored.curve.tableSizes[channel] = int((*tables)[channel].size());
        }
        return stored;
    });
}

KernelInput DeviceTables::source(const detail::Plane& plane, const detail::Encoding& encoding) {
    const auto stored = curve(encoding.curve);
    return {layoutOf(plane, encoding),
            arrayOf(plane).texture,
            arrayOf(plane).surface,
            plane.size,
            stored->curve,
            stored->light8,
            arrayOf(plane).gathers(),
            static_cast<const DevicePlane&>(plane).occupied};
}

KernelOutput DeviceTables::target(const detail::Plane& plane, const detail::Encoding& encoding) {
    const Curve c = curve(encoding.curve)->curve;
    return {layoutOf(plane, encoding),
            arrayOf(plane).surface,
            plane.size,
            c,
            inverseOf(c, float(encoding.unit())),
            encoding.settlesAlpha};
}

Program DeviceTables::program(const detail::Pass& pass, std::span<const detail::PlanePtr> operands) {
    const auto& pointwise = std::get<detail::Pointwise>(pass.operation);
    Program program{.curve = curve(pointwise.curve)->curve,

                    .isData = pointwise.isData,
                    .keepsLight = pointwise.keepsLight};
    program.inverse = inverseOf(program.curve, 1);
    const auto texture = [&](const detail::Table& table) {
        const auto make = [&] { return room_.insist([&] { return TableTexture(table, stream_); }); };
        return table.values ? textures_.get(table, make)->object() : 0;
    };
    for (const auto& [opcode, a, b, tables, coefficients, operand] : compile(pointwise, pass.size)) {
        DeviceInstruction& instruction = program.instructions[program.length++];
        instruction = {opcode, operand, a, b, {texture(tables[0]), texture(tables[1])}, coefficients};
        if (opcode == math::Opcode::Curve &&
            (program.stagedFloats + tables[0].size()) * sizeof(float) < sharedBytesPerBlock())
            instruction.stagedAt =
                std::exchange(program.stagedFloats, program.stagedFloats + tables[0].size() + 1);
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const auto& [image, encoding, matrix, encodes] = pass.operands[i];
        const bool changesPrimaries = matrix != identityMatrix;
        program.operands[i] = {source(*operands[i], encoding),
                               encoding == pass.in && !changesPrimaries && !encodes, changesPrimaries,
                               encodes, detail::toColorMatrix(matrix)};
    }
    return program;
}

Weights DeviceTables::weights(const detail::AxisFilter& filter, detail::Axis axis, int mostColumns) {
    const auto make = [&] {
        const bool across = axis == detail::Axis::X;
        const int groupSize = across ? groupWidth : groupHeight;
        // A thread's sum of more taps would be slow, and too coarse in floats.
        const bool fillsOnDevice = filter.reach <= 64;
        const detail::WeightTable table =
            (fillsOnDevice ? detail::spansOf : detail::tabulate)(filter, {0, filter.length}, groupSize);
        const auto tiles = across ? columnTiles(table, mostColumns) : std::vector<ColumnTile>{};
        Packer packer;
        const std::size_t spans = packer.add(table.spans);
        const std::size_t firstTile = packer.add(tiles);
        const std::size_t weights = packer.add(table.weights);
        const DeviceMemory::Block block = memory_.upload(packer.bytes());
        StoredWeights stored{block,
                             {at<Span>(block, spans), at<float>(block, weights), table.stride,
                              int(table.spans.size()), at<ColumnTile>(block, firstTile), int(tiles.size())}};
        if (fillsOnDevice) {
            stored.filled = memory_.allocate(sizeof(float) * table.spans.size() * table.stride * groupSize);
            stored.weights.weights = at<float>(stored.filled, 0);
            launchTabulate(filter, groupSize, stored.weights, stream_);
        }
        return stored;
    };
    return weights_.get({filter, axis, mostColumns}, make)->weights;
}

} // namespace texel::cuda
