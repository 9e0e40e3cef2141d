#include "runtime/jit/standard_headers.h"
#include "steps/formula/compiled.h"

#include <algorithm>
#include <bit>
#include <set>
#include <sstream>

namespace texel::detail {

namespace {

/// Writes what a program does to one pixel, a line for each instruction.
class PixelWriter {
public:
    explicit PixelWriter(const FormulaProgram& program) {
        text << "float a = 0, s[" << program.slotCount << "]{own.r, own.g, own.b, own.a};\n";
        for (const math::FormulaInstruction& instruction : program.instructions)
            write(instruction);
        text << "return {";
        for (int c = 0; c < 4; ++c)
            text << "s["
                 << (c < program.results ? math::firstResultSlot + c
                     : c == 3            ? 3
                                         : math::firstResultSlot)
                 << "], ";
        text << "};\n";
    }

    std::ostringstream text;
    /// Which setting each is, or 0; and its value.
    std::vector<std::pair<int, std::uint32_t>> constants;
    std::set<std::string> neighbours;

private:
    static std::string slot(int index) { return "s[" + std::to_string(index) + ']'; }

    std::string constant(const math::FormulaInstruction& instruction) {
        const std::pair<int, std::uint32_t> key{instruction.setting,
                                                std::bit_cast<std::uint32_t>(instruction.constant)};
        const auto index = std::ranges::find(constants, key) - constants.begin();
        if (index == std::ssize(constants))
            constants.push_back(key);
        return "k.at[" + std::to_string(index) + ']';
    }

    std::string neighbour(const math::FormulaInstruction& fetch) {
        const auto [image, dx, dy] = std::array<int, 3>{fetch.image, fetch.dx, fetch.dy};
        const std::string name =
            'n' + std::to_string(image) + '_' + std::to_string(dx + 8) + '_' + std::to_string(dy + 8);
        if (neighbours.insert(name).second)
            text << "const Rgba " << name << " = readPixel(" << (image == 0 ? "first" : "second")
                 << ", f.curve, f.edge, x + " << dx << ", y + " << dy << ");\n";
        return name + '.' + "rgba"[fetch.channel];
    }

    std::string valueOf(const math::FormulaInstruction& instruction) {
        using enum math::FormulaOp;
        const math::FormulaOp op = instruction.op;
        if (op == Fetch)
            return neighbour(instruction);
        if (op == Column || op == Row)
            return op == Column ? "f.columns(x)" : "f.rows(y)";
        const bool hasOperand = op == Load || op >= Add;
        std::string operand = !hasOperand            ? "0"
                              : instruction.slot < 0 ? constant(instruction)
                                                     : slot(instruction.slot);
        if (op == Load)
            return operand;
        return "operate<" + std::to_string(int(op)) + ">(" +
               (instruction.isSwapped ? operand + ", a" : "a, " + operand) + ", " +
               (op >= Choose ? slot(instruction.thirdSlot) : "0") + ')';
    }

    void write(const math::FormulaInstruction& instruction) {
        const std::string line = instruction.op == math::FormulaOp::Store ? slot(instruction.slot) + " = a"
                                                                          : "a = " + valueOf(instruction);
        text << line << ";\n";
    }
};

using Fields = std::vector<std::pair<std::string, int>>;

/// A type like `base`, but in which these fields are constants.
std::string knownType(const std::string& name, const std::string& base, const Fields& fields) {
    std::ostringstream text;
    text << "struct " << name << " : " << base << " {\n";
    for (const auto& [field, value] : fields)
        text << "static constexpr auto " << field << " = "
             << "decltype(" << base << "::" << field << ")(" << value << ");\n";
    text << "};\n";
    return text.str();
}

Fields withLayout(const cuda::SampleLayout& layout, Fields fields) {
    fields.insert(fields.end(), {{"depth", int(layout.depth)},
                                 {"channels", layout.channels},
                                 {"sampleBytes", layout.sampleBytes},
                                 {"straight", layout.straight},
                                 {"isData", layout.isData},
                                 {"isPacked", layout.isPacked},
                                 {"hasOwnKernels", layout.hasOwnKernels}});
    return fields;
}

std::string knownImage(const std::string& name, const cuda::FormulaImage& image) {
    return knownType(name, "FormulaImage",
                     withLayout(image, {{"changesPrimaries", image.changesPrimaries},
                                        {"encodes", image.encodes},
                                        {"holdsBytes", image.holdsBytes},
                                        {"decodes", image.decodes}}));
}

std::string knownTypes(const cuda::Band& band, const cuda::Formula& formula) {
    return knownImage("FirstImage", formula.images[0]) + knownImage("SecondImage", formula.images[1]) +
           knownType("Target", "KernelOutput",
                     withLayout(band.target, {{"settlesAlpha", band.target.settlesAlpha}})) +
           knownType("KnownFormula", "Formula",
                     {{"edge", int(formula.edge)},
                      {"hasAlpha", formula.hasAlpha},
                      {"isData", formula.isData},
                      {"keepsLight", formula.keepsLight},
                      {"writesUsually", formula.writesUsually}});
}

} // namespace

std::optional<FormulaKernel> writeKernel(const FormulaProgram& program, const cuda::Band& band,
                                         const cuda::Formula& formula) {
    constexpr std::size_t longestProgram = 1000;
    constexpr std::size_t mostNeighbours = 50;
    if (program.instructions.size() > longestProgram)
        return {};
    const PixelWriter pixel(program);
    if (pixel.constants.size() > cuda::FormulaConstants::most || pixel.neighbours.size() > mostNeighbours)
        return {};
    FormulaKernel kernel{
        "#include \"steps/formula/pixels.cuh\"\nusing namespace texel::cuda;\n" + knownTypes(band, formula) +
            "__forceinline__ Rgba compute(const KnownFormula& f, const FirstImage& first, const SecondImage& "
            "second, const FormulaConstants& k, Rgba own, int x, int y) {\n" +
            pixel.text.str() + "}\n#include \"steps/formula/compiled.cuh\"\n",
        {}};
    std::ranges::transform(pixel.constants, kernel.constants.at,
                           [](const auto& each) { return std::bit_cast<float>(each.second); });
    return kernel;
}

jit::Compilation compilationOf(const std::string& kernel) {
    // The options are those that the program's kernel is built with.
    jit::Compilation work{
        "formula.cu", kernel, kernelTexts(), {"--ftz=true", "--prec-div=false", "--prec-sqrt=false"}};
    work.headers["string"] = "namespace std { class string; }";
    work.headers["type_traits"] = R"(namespace std {
        template <bool, typename Yes, typename> struct conditional { using type = Yes; };
        template <typename Yes, typename No> struct conditional<false, Yes, No> { using type = No; };
        template <bool Is, typename Yes, typename No> using conditional_t = typename conditional<Is, Yes, No>::type; })";
    return jit::withStandardHeaders(work);
}

} // namespace texel::detail
