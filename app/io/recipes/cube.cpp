#include "io/recipes/cube.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <utility>

namespace texelview::io {

using texel::ColorTable;

namespace {

class CubeParser {
public:
    void add(const QStringList& words) {
        if (!words[0][0].isLetter())
            return addEntry(numbers(words, 3));
        const QString keyword = words[0].toUpper();
        const QStringList values = words.mid(1);
        if (keyword == "TITLE")
            return;
        if (entries_ > 0)
            refuse(QString("expected three numbers, not \"%1\"").arg(words.join(' ')));

        ColorTable::Part& named = keyword.contains("1D") ? table_.curves : table_.cube;
        if (keyword == "LUT_1D_SIZE" || keyword == "LUT_3D_SIZE") {
            named.size = parseWholeNumber(values.join(' '), {2, keyword.contains("1D") ? 65536.0 : 256.0});
        } else if (keyword == "LUT_1D_INPUT_RANGE" || keyword == "LUT_3D_INPUT_RANGE") {
            const std::vector<double> range = numbers(values, 2);
            named.low.fill(range[0]);
            named.high.fill(range[1]);
        } else if (keyword == "LUT_IN_VIDEO_RANGE" || keyword == "LUT_OUT_VIDEO_RANGE") {
            (keyword == "LUT_IN_VIDEO_RANGE" ? takesVideo_ : givesVideo_) = true;
        } else if (keyword == "DOMAIN_MIN" || keyword == "DOMAIN_MAX") {
            std::ranges::copy(numbers(values, 3), (keyword == "DOMAIN_MIN" ? low_ : high_).emplace().begin());
        } else {
            refuse(QString("unknown keyword \"%1\"").arg(words[0]));
        }
    }

    ColorTable finish() {
        if (expected() == 0)
            refuse("it has no LUT_1D_SIZE or LUT_3D_SIZE");
        if (entries_ < expected())
            refuse(QString("it ends after %1 of its %2 entries").arg(entries_).arg(expected()));
        ColorTable::Part& first = table_.curves.size > 0 ? table_.curves : table_.cube;
        first.low = low_.value_or(first.low);
        first.high = high_.value_or(first.high);
        // In Resolve's video range, black and white are 64 and 940 of 1023.
        const auto toFullRange = [](auto& level) { level = (level * 1023 - 64) / 876; };
        for (auto* ends : {&first.low, &first.high})
            if (takesVideo_)
                std::ranges::for_each(*ends, toFullRange);
        if (givesVideo_)
            std::ranges::for_each((table_.cube.size > 0 ? table_.cube : table_.curves).entries, toFullRange);
        for (const ColorTable::Part* part : {&table_.curves, &table_.cube})
            for (int c = 0; c < 3; ++c)
                if (!(part->high[c] - part->low[c] > 1e-9))
                    refuse("its domain must end above where it starts");
        return std::move(table_);
    }

private:
    static std::vector<double> numbers(const QStringList& words, int count) {
        if (words.size() != count)
            refuse(QString("expected %1 numbers, not \"%2\"").arg(count).arg(words.join(' ')));
        std::vector<double> values;
        for (const QString& word : words)
            values.push_back(parseNumber(word, {-1e9, 1e9}));
        return values;
    }

    int expected() const {
        return table_.curves.size + table_.cube.size * table_.cube.size * table_.cube.size;
    }

    void addEntry(const std::vector<double>& color) {
        if (entries_ == expected())
            refuse(entries_ == 0 ? "an entry comes before LUT_1D_SIZE or LUT_3D_SIZE"
                                 : QString("there are more than the %1 entries declared").arg(entries_));
        auto& entries = (entries_++ < table_.curves.size ? table_.curves : table_.cube).entries;
        entries.insert(entries.end(), {float(color[0]), float(color[1]), float(color[2]), 0});
    }

    ColorTable table_;
    std::optional<std::array<double, 3>> low_;
    std::optional<std::array<double, 3>> high_;
    int entries_ = 0;
    bool takesVideo_ = false;
    bool givesVideo_ = false;
};

} // namespace

ColorTable parseCube(const QString& text) {
    // Views, and only the first words of a line, so that one huge line takes no memory of its own.
    constexpr int mostWords = 8;
    constexpr int longestWord = 1000;
    const auto endsLine = [](QChar c) { return c == '\n' || c == '\r'; };
    const auto isSpace = [](QChar c) { return c.isSpace(); };
    CubeParser parser;
    int number = 0;
    for (const QChar* at = text.begin(); at != text.end();) {
        ++number;
        const QChar* lineEnd = std::find_if(at, text.end(), endsLine);
        const QChar* end = std::find(at, lineEnd, u'#');
        QStringList words;
        while ((at = std::find_if_not(at, end, isSpace)) != end && words.size() < mostWords) {
            const QChar* start = std::exchange(at, std::find_if(at, end, isSpace));
            words << QString(start, std::min<qsizetype>(at - start, longestWord));
        }
        at = lineEnd + (QStringView(lineEnd, text.end()).startsWith(u"\r\n") ? 2 : lineEnd != text.end());
        try {
            if (!words.isEmpty())
                parser.add(words);
        } catch (const std::exception& error) {
            refuse(QString("line %1: %2").arg(number).arg(QString::fromUtf8(error.what()).left(200)));
        }
    }
    return parser.finish();
}

} // namespace texelview::io
