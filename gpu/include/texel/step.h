#pragma once

#include "texel/image.h"
#include "texel/sampling.h"
#include "texel/second_image.h"

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <texel/color.h>

namespace texel {

/// A place in stepCatalog(). Steps that have no name here are found with stepKindNamed().
enum class StepKind {
    Copy,
    Scale,
    Resize,
    Rotate,
    Blur,
    Sharpen,
    Flip,
    Crop,
    Gain,
    Curve,
    Lut,
    Window,
    Add,
    Difference,
    Blend
};

/// What a .cube file holds: curves for each channel, a cube, or both, applied in that order.
struct ColorTable {
    struct Part {
        /// Entries along one axis; 0 when the part is absent.
        int size = 0;
        /// The colours that the first and the last entry stand for.
        std::array<double, 3> low{0, 0, 0};
        std::array<double, 3> high{1, 1, 1};
        /// Four floats each, the last unused. In the cube red changes fastest.
        std::vector<float> entries;
    };
    Part curves;
    Part cube;
};

/// Rows of numbers, all of one length.
using NumberRows = std::vector<std::vector<double>>;
/// A number or a choice; text or a file's name; a matrix or a curve's points.
using ParameterValue = std::variant<double, std::string, NumberRows>;

using Parameters = std::map<std::string, ParameterValue, std::less<>>;

struct KernelSource;

/// One operation on an image, as a plain value. makeStep() gives one.
struct Step {
    StepKind kind = StepKind::Copy;
    Parameters parameters;
    /// Without one, labels take the nearest pixel, and all else the step's usual filter, which is kept from
    /// ringing on data and floats.
    std::optional<Filter> filter;
    Edge edge = Edge::Clamp;
    bool enabled = true;
    /// What its file holds: an image, a table, a profile's space or a kernel. The engine reads no files.
    SecondImagePtr image;
    std::shared_ptr<const ColorTable> table;
    std::optional<ColorSpace> space;
    std::shared_ptr<const KernelSource> kernel;

    /// These throw for a name that the step does not have, or a value of another type.
    const ParameterValue& get(std::string_view name) const;
    double number(std::string_view name) const;
    void set(std::string_view name, const ParameterValue& value);
    /// Its numbers and choices in the order of its description; for a curve, x and y of each point.
    std::vector<double> numbers() const;
    /// Those that are left out take their defaults.
    void setNumbers(const std::vector<double>& values);
    /// The name of its file; empty if it has none.
    std::string file() const;
    /// Forgets what the last one held.
    void setFile(const std::string& name);

    bool operator==(const Step&) const = default;
};

/// A step may do without ChannelPoints and a ProfileFile, which are then empty.
enum class ParameterType {
    Number,
    Choice,
    Text,
    Matrix,
    Points,
    ImageFile,
    TableFile,
    ChannelPoints,
    ProfileFile,
    KernelFile
};

struct ParameterInfo {
    /// The key in a recipe.
    std::string_view name;
    std::string_view label;
    std::string_view unit;
    Interval range;
    /// The part of the range that is worth a slider.
    Interval usualRange;
    double initial = 0;
    bool whole = false;
    /// Equal slider moves should be equal ratios.
    bool logarithmic = false;
    /// When left out it takes the value of the parameter before it.
    bool followsPrevious = false;
    /// Names for the values from 0 up, where it is a choice.
    std::vector<std::string_view> choices;
    /// The same for people.
    std::vector<std::string_view> choiceLabels;
    ParameterType type = ParameterType::Number;
    /// For a length: its slider ends at this many times the input's width, plus that many times its height.
    Point sliderEndInSides;
    std::string_view initialText;
    /// Only the user knows what it means, so its slider grows to hold what is typed.
    bool isFree = false;

    bool isNumeric() const { return type == ParameterType::Number || type == ParameterType::Choice; }
    bool isFile() const {
        return type == ParameterType::ImageFile || type == ParameterType::TableFile ||
               type == ParameterType::ProfileFile || type == ParameterType::KernelFile;
    }
};

/// What a step does to an image. Smooth leaves its values in their units, and Compute is all the rest.
enum class StepAction { Compute, Copy, Rescale, Crop, Turn, Straighten, Smooth, ConvertColor };

/// How a step's values are written after its flag.
enum class Syntax {
    None,
    List,
    Size,
    Region,
    Choice,
    Points,
    TableFile,
    ImageFile,
    Ratio,
    Space,
    Kernel,
    Formula,
    KernelFile
};

/// The groups of the menu, in its order.
enum class StepGroup { Geometry, Filter, Color, SecondImage, Other };

/// A way to set a step besides its sliders. Rectangle is dragged on the image as "x", "y", "width" and
/// "height", and Shape is a centred one. Horizon and QuarterTurns set "degrees", and GreyPoint a gain for
/// each channel.
enum class ImageTool { None, Rectangle, Shape, Horizon, QuarterTurns, GreyPoint };

/// Everything that the panel, the flags, the help and recipes know about a kind of step.
struct StepInfo {
    StepKind kind{};
    /// The flag without its dashes, and the name in a recipe.
    std::string_view name;
    std::string_view label;
    std::string_view help;
    StepAction action = StepAction::Compute;
    /// None for a step without parameters.
    Syntax syntax = Syntax::List;
    /// The flag's argument as the help shows it.
    std::string_view argument;
    /// How many of its first parameters a flag or a recipe must give.
    int required = 1;
    /// The defaults; empty where the step has no use for one.
    std::optional<Filter> filter;
    std::optional<Edge> edge;
    std::vector<ParameterInfo> parameters;
    StepGroup group = StepGroup::Other;
    std::string_view shortcut;
    ImageTool tool = ImageTool::None;
    /// What else people call it, for searching.
    std::string_view otherNames;
    /// It takes 1 for white, also in data.
    bool takesFractions = false;
    /// False where the edge rule can only be clamp or transparent.
    bool foldsEdges = true;

    bool has(ParameterType type) const;
    int numberCount() const;
    /// It does nothing until it has a file.
    bool needsFile() const { return !parameters.empty() && parameters[0].isFile(); }
};

std::span<const StepInfo> stepCatalog();
const StepInfo& describe(StepKind kind);
/// Throws for a name that is no step's.
StepKind stepKindNamed(std::string_view name);

/// Indexed by the enums.
constexpr std::array<std::string_view, 4> filterNames{"nearest", "bilinear", "bicubic", "lanczos"};
constexpr std::array<std::string_view, 4> edgeNames{"clamp", "mirror", "wrap", "transparent"};
constexpr std::array<std::string_view, 2> lightNames{"linear", "encoded"};

/// A step with its default filter and edge, and defaults for the parameters left out:
/// makeStep("blur", {{"sigma", 2.0}}).
Step makeStep(std::string_view name, const Parameters& parameters = {});
/// The same, with its numbers in order.
Step makeStep(StepKind kind, const std::vector<double>& numbers = {});

/// Whether it has a use for Step::image.
bool readsSecondImage(const Step& step);

/// Throws an Error that names the value at fault.
void validate(const Step& step);

/// The monotone cubic (PCHIP) through a curve step's points, at `count` even steps from 0 to 1.
std::vector<float> sampleCurve(std::span<const double> points, int count);

/// The size after the enabled steps. Throws for an invalid step and for a size past the limits.
Size resultSize(Size source, std::span<const Step> steps);

/// How far from a pixel's own place the step reads for it. Empty for one that moves pixels, and
/// maxSide for one that may read any.
std::optional<int> reachOf(const Step& step);

/// A rough figure for choosing between ways of doing work, never for showing. Divide it by an engine's speed.
double estimatedCoreSeconds(Size source, std::span<const Step> steps);

/// A small copy that stands in for an image, as in a preview.
struct SmallCopy {
    /// Of the real image as it reaches the step, and of the copy.
    Size realSize;
    Size size;
    /// What a step that chooses its result's size should choose.
    Size wantedResult;

    double ratio() const { return double(size.width) / realSize.width; }
};
/// The step that does to the copy what `step` does to the real image.
Step stepForCopy(const Step& step, const SmallCopy& copy);

/// A new step whose values make a sensible start for an image of this size.
Step stepToStartWith(StepKind kind, Size input);
/// The step with its values moved as little as makes them fit such an image.
Step stepFittedTo(const Step& step, Size input);

/// What the enabled steps leave as it was.
struct StepEffects {
    /// Each pixel of the result is one of the source's, bit for bit.
    bool keepsValues = true;
    /// Each pixel lies where it did in the larger picture, as after a blur or a crop.
    bool keepsPlaces = true;
    /// The last step that computes passes NaN and infinity on, and may make them.
    bool givesNonFinite = false;
    /// Past this step, the pixels are no longer a picture of the source but its spectrum.
    std::optional<int> lastSpectrum;
    /// From a place (x, y, 1) in the result to the same one in the source.
    Matrix3 toSource = identityMatrix;
};

/// Throws like resultSize().
StepEffects effectsOf(Size source, std::span<const Step> steps);
/// Whether each value of the result is one of the source's, as after a median.
bool onlySelects(Size size, const Format& format, std::span<const Step> steps);
/// Whether each lies between some of the source's and 0, as after a blur.
bool neverOvershoots(Size size, const Format& format, std::span<const Step> steps);

/// Whether the enabled steps leave numbers in their units.
bool keepsUnits(std::span<const Step> steps);

/// Of the result, unless another depth is asked for.
Format resultFormat(Size size, const Format& format, std::span<const Step> steps);

} // namespace texel
