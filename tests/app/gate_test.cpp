// The README's command for CI fails on a gross change to any one part of any file.
#include "app/program.h"
#include "io/formats.h"
#include "support/numbers.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

using namespace texel;
using namespace texelview;
using namespace test_images;

namespace {

constexpr Size size{96, 64};

QStringList gateOfTheReadme() {
    QFile readme(":/README.md");
    const QString text = readme.open(QIODevice::ReadOnly) ? readme.readAll() : "";
    return QRegularExpression("compare expected/ actual/ (.*) --report").match(text).captured(1).split(' ');
}

/// One layer, and where its values lie.
struct Layer {
    Format format;
    double low;
    double high;
};

struct Shape {
    QString extension;
    int frames;
    std::vector<Layer> layers;
};

/// A square of one channel moves by half of the range.
struct Change {
    int frame;
    int layer;
    int channel;
    Rect place;
};

Layer named(Layer layer, const char* name, std::array<std::string, 4> channels) {
    layer.format.layer = name;
    layer.format.channelNames = std::move(channels);
    return layer;
}

std::vector<Shape> shapes() {
    const Layer bytes{{.hasAlpha = false}, 0, 255};
    const Layer light{{.depth = Depth::F32, .hasAlpha = false}, 0, 40};
    const Layer depth{dataFormat(Depth::F32), 2000.5, 2010};
    std::vector<Shape> all{
        {"png", 1, {{{.depth = Depth::U16}, 20000, 65535}}},
        {"png", 1, {{dataFormat(Depth::U16), 100, 900}}},
        {"webp", 3, {bytes}},
        {"avif", 3, {bytes}},
        {"tif", 4, {bytes}},
        {"tif", 3, {{dataFormat(Depth::I16), -1000, 400}}},
        {"tif", 1, {{dataFormat(Depth::U16, 4), 0, 3000}, {dataFormat(Depth::U16, 4), 0, 3000}}},
        {"npy", 5, {{dataFormat(Depth::F32, 3), -1, 1}}},
        {"npy", 5, {{dataFormat(Depth::I64), 0, 200}}},
        {"npy", 1, {{dataFormat(Depth::F64, 2), 1e-7, 2e-7}}},
        {"pfm", 1, {depth}},
        {"exr",
         1,
         {light, named(light, "specular", {"R", "G", "B"}), named(depth, "depth", {"Z"}),
          named({dataFormat(Depth::F32, 3), -1, 1}, "normal", {"X", "Y", "Z"}),
          named({dataFormat(Depth::U32), 0, 9}, "object", {"id"})}}};
    for (const QString& extension : io::writableExtensions())
        all.push_back({extension, 1, {extension == "exr" || extension == "pfm" ? light : bytes}});
    return all;
}

void write(const QString& path, const Shape& shape, std::optional<Change> change = {}) {
    const auto layersOf = [&](int frame) {
        std::vector<io::Picture> pictures;
        for (const Layer& layer : shape.layers) {
            const bool isChanged = change && change->frame == frame && change->layer == std::ssize(pictures);
            pictures.push_back({numbered(size, layer.format, [&](int x, int y, int c) {
                double share = 0.5 + 0.5 * std::sin(x * 0.1 + frame) * std::cos(y * 0.13 + c);
                if (isChanged && c == change->channel && change->place.contains({x, y}))
                    share += share < 0.5 ? 0.5 : -0.5;
                return layer.format.isAlpha(c) && !layer.format.hasAlpha
                           ? layer.format.white()
                           : std::lerp(layer.low, layer.high, share);
            })});
        }
        return pictures;
    };
    io::writePages(path, {shape.frames, layersOf}, {.overwrite = true});
}

} // namespace

class GateTest : public QObject {
    Q_OBJECT

private slots:
    void aGrossChangeToAnyOnePartFails() {
        const Files files;
        QVERIFY(QDir(files.path()).mkdir("expected") && QDir(files.path()).mkdir("actual"));
        const QStringList command = QStringList{"compare", "expected", "actual"} + gateOfTheReadme();
        std::mt19937 random(11);
        const auto below = [&](auto count) { return int(random() % count); };
        for (const Shape& shape : shapes()) {
            const QString expected = files.filePath("expected/a." + shape.extension);
            const QString actual = files.filePath("actual/a." + shape.extension);
            write(expected, shape);
            write(actual, shape);
            QCOMPARE(Run(files, command).outcome(), "0");
            for (int layer = 0; layer < std::ssize(shape.layers); ++layer) {
                for (int round = 0; round < 3; ++round) {
                    const std::size_t channels = shape.layers[layer].format.ownChannels().size();
                    const int side = shape.extension.startsWith("jp") ? 8 : 1 + below(8);
                    write(
                        actual, shape,
                        Change{
                            below(shape.frames), layer, below(channels), {below(88), below(56), side, side}});
                    const Run run(files, command);
                    QVERIFY2(run.status == 1, qPrintable(actual + '\n' + run.output + run.errors));
                }
            }
            QVERIFY(QFile::remove(expected) && QFile::remove(actual));
        }
    }

    void whatWasNotMeasuredIsInEveryOutputAndFailuresComeFirst() {
        const Files files;
        for (const char* name :
             {"a/1-same.png", "b/1-same.png", "a/2-broken.png", "a/3-gone.png", "a/4-cut.png"})
            files.add(name, grey({16, 16}, 100));
        files.add("b/2-broken.png", grey({16, 16}, 200));
        files.add("b/4-cut.png", files.bytes("a/4-cut.png").left(50));
        QCOMPARE(Run(files, "compare a b --max-error 0.1 --csv t.csv --junit t.xml --report t.html").status,
                 2);
        for (const char* output : {"t.csv", "t.xml", "t.html"})
            for (const char* name : {"1-same", "2-broken", "3-gone", "4-cut"})
                QVERIFY2(files.bytes(output).contains(name), output);
        const QByteArray page = files.bytes("t.html");
        QCOMPARE_LT(page.indexOf("2-broken"), page.indexOf("<details"));
        QCOMPARE_LT(page.indexOf("<details"), page.indexOf("1-same"));
    }

    void stepsRunOnBothSidesAndOnlyWhatIsAskedIsMeasured() {
        const Files files;
        files.add("a.png", grey({16, 16}, 100));
        files.add("many/near.png", grey({16, 16}, 110));
        files.add("many/far.png", grey({16, 16}, 200));
        QCOMPARE(Run(files, "compare a.png many/near.png --json").json()["status"], "differs");
        QCOMPARE(Run(files, "compare a.png many/near.png --threshold 0.5 --json").json()["status"],
                 "identical");
        const QJsonObject only =
            Run(files, "compare a.png many/near.png --only bias --min-ssim 0.5 --json").json();
        QVERIFY(only["bias"].toDouble() > 0 && only.contains("ssim") && !only.contains("flip"));
        const QString ranked = Run(files, "compare a.png many").output;
        QVERIFY2(ranked.contains("near.png") && ranked.contains("far.png"), qPrintable(ranked));
    }
};

QTEST_GUILESS_MAIN(GateTest)
#include "gate_test.moc"
