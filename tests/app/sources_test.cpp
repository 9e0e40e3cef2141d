// Where pixels come from, and what closing an image and stepping through frames cost.
#include "app/files.h"
#include "core/sources/file_source.h"
#include "core/sources/pasted.h"
#include "io/codecs/animation.h"
#include "model/files/opener.h"
#include "model/files/reloader.h"
#include "model/view/workspace.h"
#include "support/public_samples.h"

#include <texel/error.h>

#include <QTest>

#include <future>
#include <random>

using namespace texel;
using namespace texelview;
using test_images::samePixels;

namespace {

struct Session : Workspace {
    Session() : Workspace({BackendKind::Cpu}) {}
    bool settle() const {
        return QTest::qWaitFor([this] { return !opener.isRunning() && !stage.isRunning(); }, 60000);
    }

    Opener opener{images, viewModel, engines, notifier};
    Reloader reloader{images, notifier};
};

/// Every frame in turn, drawn by the plainest route: opaque or clear pixels, and a copy to go back to.
std::vector<Image> playedPlainly(Size size, const std::vector<io::AnimationFrame>& frames,
                                 const io::AnimationPlayer::Decode& decode) {
    std::vector<Image> shown;
    Image canvas = test_images::flat(size, {});
    for (const auto& [area, blends, disposal, milliseconds] : frames) {
        const Image before = canvas.clone();
        Image pixels(area.size(), {});
        decode(int(shown.size()), pixels);
        for (int y = 0; y < area.height; ++y)
            for (int x = 0; x < area.width; ++x)
                if (const auto pixel = pixels.row<quint32>(y)[x]; pixel != 0 || !blends)
                    canvas.row<quint32>(area.y + y)[area.x + x] = pixel;
        shown.push_back(canvas.clone());
        if (disposal == io::Disposal::Restore)
            canvas = before;
        if (disposal == io::Disposal::Clear)
            canvas.paste(test_images::flat(area.size(), {}), {area.x, area.y});
    }
    return shown;
}

} // namespace

class SourcesTest : public QObject {
    Q_OBJECT

private slots:
    void aStepThroughAnAnimationDecodesOneFrame() {
        constexpr Size size{6, 5};
        std::mt19937 random(1);
        std::vector<io::AnimationFrame> frames;
        for (int i = 0; i < 300; ++i) {
            const Rect area =
                random() % 30 == 0 ? Rect::of(size) : Rect{int(random() % 4), int(random() % 3), 3, 3};
            frames.push_back({area, random() % 4 > 0,
                              random() % 2 == 0 ? io::Disposal::Keep : io::Disposal(random() % 3)});
        }
        int decoded = 0;
        const auto decode = [&](int index, Image& pixels) {
            ++decoded;
            for (int i = 0; i < pixels.size().pixels(); ++i)
                pixels.row<quint32>(0)[i] = (i + index) % 3 == 0 ? 0 : 0xff000000 + index;
        };
        const std::vector<Image> expected = playedPlainly(size, frames, decode);
        io::AnimationPlayer player;
        player.keepPlaces();
        const auto shows = [&](int frame) {
            Image canvas(size, {});
            player.play(canvas, std::span(frames).first(frame + 1), decode);
            return samePixels(canvas, expected[frame]);
        };
        for (int frame = 0; frame < 300; ++frame) {
            decoded = 0;
            QVERIFY(shows(frame) && decoded == 1);
        }
        decoded = 0;
        for (int frame = 299; frame >= 0; --frame)
            QVERIFY(shows(frame));
        QCOMPARE_LE(decoded, 2 * 300);
        for (int jump = 0; jump < 200; ++jump)
            QVERIFY(shows(int(random() % 300)));
    }

    void anOpenFileGivesTheFramesThatAFreshOneDoes() {
        FETCH_SAMPLES();
        QSet<QString> formats;
        for (const Path& name : io::treeOf(samples).images) {
            const Path path = Path(samples) / name;
            io::FileInfo info;
            try {
                info = io::readInfo(path);
                if (info.frameCount < 2 || info.size.pixels() > 1 << 20 ||
                    !io::readImage(path, {info.frameCount}).image)
                    continue;
            } catch (const Error&) {
                continue;
            }
            formats << info.format;
            const auto source = std::make_shared<FileSource>(path);
            for (const int step : {0, 1, 2, 1, 7, 0, 3, 3, 2}) {
                const int frame = step % info.frameCount + 1;
                const Image fresh = io::readImage(path, {frame}).image;
                const Image kept = source->read({frame}).onHost;
                QVERIFY2(samePixels(kept, fresh) && kept.format() == fresh.format(),
                         qPrintable(name.shown()));
            }
        }
        QVERIFY(formats.contains({"avif", "gif", "webp", "tiff"}));
    }

    void closingAnImageDoesNotWaitForItsWork() {
        std::promise<void> entered;
        std::promise<void> released;
        const Image second = grey({8, 8}, 1);
        Step add = makeStep(StepKind::Add);
        add.image = std::make_shared<const SecondImage>(second.clone(), [&] {
            entered.set_value();
            released.get_future().wait();
            return second.clone();
        });
        while (hostBudget().releaseOldest()) {
        }
        Session session;
        session.images.add(pastedFrame(second), {{add}});
        const std::weak_ptr held = std::exchange(add.image, nullptr);
        entered.get_future().wait();
        session.images.clear();
        QVERIFY(!held.expired());
        released.set_value();
        QTRY_VERIFY(held.expired());
    }

    void signalsSayWhatChanged() {
        Session session;
        Document& first = session.images.add(pastedFrame(grey({8, 8}, 1)), {});
        Document& second = session.images.add(pastedFrame(grey({8, 8}, 2)), {});
        QVERIFY(session.settle());
        QStringList heard;
        const auto listen = [&](const auto& model, auto signal, const char* name) {
            connect(&model, signal, this, [&heard, name] { heard << name; });
        };
        listen(session.images, &ImageSet::listChanged, "list");
        listen(session.images, &ImageSet::currentChanged, "current");
        listen(session.images, &ImageSet::sidesChanged, "sides");
        listen(session.images, &ImageSet::imageChanged, "image");
        listen(session.images, &ImageSet::stepsChanged, "steps");
        listen(session.viewModel, &ViewModel::changed, "view");
        session.viewModel.set(&ViewState::zoom, 2.0);
        session.images.setCurrent(&second);
        session.images.swapSides();
        first.steps().add(makeStep(StepKind::Copy));
        first.setImage(pastedFrame(grey({8, 8}, 3)));
        QCOMPARE(heard, QStringList({"view", "current", "sides", "steps", "image"}));
    }

    void greyFloatFilesStayOneChannel() {
        const Files files;
        std::array values{0.25F, -3.0F, 1e9F, 7.0F, 0.0F, 0.5F};
        const QByteArray bytes(reinterpret_cast<const char*>(values.data()), sizeof values);
        const Image image = io::readImage(files.add("grey.pfm", "Pf\n6 1\n-1\n" + bytes)).image;
        QCOMPARE(image.bytes(), sizeof values);
        for (const char* name : {"out.pfm", "out.tif", "out.exr", "out.jxl"}) {
            files.add(name, image);
            const Image stored = files.image(name);
            QCOMPARE(stored.format().ownChannels().size(), 1U);
            for (int x = 0; x < 6; ++x)
                QCOMPARE(stored.number(x, 0, 0), values[x]);
        }
    }
};

QTEST_GUILESS_MAIN(SourcesTest)
#include "sources_test.moc"
