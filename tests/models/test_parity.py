"""Every backbone against the library that its weights come from."""

import json

import jax
import numpy as np
import pytest
import safetensors.numpy
from flax.traverse_util import unflatten_dict

from plot2api_jax.errors import BackboneError
from plot2api_jax.models.backbones import BACKBONES, read_architecture
from plot2api_jax.models.classifier import Classifier

torch = pytest.importorskip("torch")
timm = pytest.importorskip("timm")
transformers = pytest.importorskip("transformers")
torchvision = pytest.importorskip("torchvision")


def picture(size, count=1):
    return np.random.default_rng(size).integers(0, 256, (count, size, size, 3), np.uint8)


def as_torch(pixels):
    return torch.from_numpy(pixels).permute(0, 3, 1, 2) / 127.5 - 1


def tokens(spec, pixels):
    model = Classifier(spec, 1)
    variables = unflatten_dict(model.pretrained(), "/")
    return jax.jit(lambda variables: model.network.apply(variables, pixels, False, method="tokens"))(variables)


@torch.no_grad()
def reference_tokens(model, pixels):
    images = as_torch(pixels)
    if not isinstance(model, transformers.PreTrainedModel):
        return model.eval().forward_features(images)
    options = {"interpolate_pos_encoding": pixels.shape[1] != model.config.image_size}
    if isinstance(model, transformers.ViTMAEModel):  # it masks and shuffles even in eval mode
        options["noise"] = torch.arange((pixels.shape[1] // 16) ** 2.0).expand(len(pixels), -1)
    return model.eval()(images, **options).last_hidden_state


def timm_model(name):
    backbone = BACKBONES[name]
    return timm.create_model(f"hf-hub:{backbone.id}@{backbone.revision}", pretrained=True).eval()


REFERENCES = {
    "siglip": (transformers.SiglipVisionModel, {}),
    "in21k": (transformers.ViTModel, {}),
    "mae": (transformers.ViTMAEModel, {"mask_ratio": 0.0}),
}


@pytest.mark.parametrize("name", [*REFERENCES, "small"])
def test_real_vits_match(name, real_cache, make_spec, assert_close):
    backbone = BACKBONES[name]
    if name in REFERENCES:
        kind, options = REFERENCES[name]
        reference = kind.from_pretrained(backbone.id, revision=backbone.revision, **options)
        assert read_architecture(reference.config.to_dict()) == backbone.architecture
    else:
        reference = timm_model(name)
    spec = make_spec(backbone=name, image_size=224, method="linear", head="mean")
    assert_close(tokens(spec, picture(224)), reference_tokens(reference, picture(224)))


@pytest.mark.parametrize(("name", "size"), [("siglip", 48), ("in21k", 96), ("mae", 64)])
def test_local_folders_match_at_other_sizes(name, size, tmp_path, make_spec, assert_close):
    kind, options = REFERENCES[name]
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
    torch.manual_seed(0)
    reference = kind(kind.config_class(image_size=64, patch_size=16, **shape, **options))
    for weight in reference.parameters():
        weight.data += 0.2 * torch.randn_like(weight)
    reference.save_pretrained(tmp_path)
    spec = make_spec(backbone=str(tmp_path), image_size=size, method="linear", head="mean")
    assert_close(tokens(spec, picture(size, 2)), reference_tokens(reference, picture(size, 2)))

    if name == "in21k":
        with torch.no_grad():
            hidden = reference(as_torch(picture(64)), output_hidden_states=True).hidden_states
        first = make_spec(backbone=str(tmp_path), image_size=64, blocks=1, method="linear", head="mean")
        assert_close(tokens(first, picture(64)), hidden[1])


@pytest.mark.parametrize(("name", "size"), [("efficientnet_b3", 75), ("resnet50", 64), ("vgg16", 96)])
def test_real_convnets_match(name, size, real_cache, make_spec, assert_close):
    reference = timm_model(name)
    with torch.no_grad():
        pooled = reference.forward_head(reference.forward_features(as_torch(picture(size))), pre_logits=True)
    assert_close(tokens(make_spec(backbone=name, image_size=size, method="full"), picture(size))[:, 0], pooled)


@pytest.fixture(scope="module")
def googlenet():
    torch.manual_seed(0)
    model = torchvision.models.googlenet(init_weights=False)
    with torch.no_grad():  # running statistics that are worth porting
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = 1.0
                layer.bias.normal_(1, 0.2)
        model(as_torch(picture(70, 8)))
    return model.eval()


def test_inception_matches_from_a_torchvision_file(googlenet, tmp_path, make_spec, assert_close):
    torch.save(googlenet.state_dict(), tmp_path / "googlenet.pth")
    spec = make_spec(
        {"weights": str(tmp_path / "googlenet.pth")}, backbone="inception_v1", method="full", image_size=70
    )
    features = []
    with googlenet.avgpool.register_forward_hook(lambda *call: features.append(call[2])), torch.no_grad():
        googlenet(as_torch(picture(70)))
    assert not spec.from_scratch
    assert_close(tokens(spec, picture(70))[:, 0], features[0].flatten(1))


def test_training_mode_matches_batch_norm_and_its_gradients(real_cache, make_spec, assert_close):
    reference, pixels = timm_model("efficientnet_b3").train(), picture(34, 4)
    pooled = reference.blocks[:2](reference.bn1(reference.conv_stem(as_torch(pixels)))).mean((2, 3))
    (pooled**3).sum().backward()
    model = Classifier(make_spec(backbone="efficientnet_b3", blocks=2, method="full", image_size=34), 32, remat=True)
    weights = model.pretrained() | {
        "params/head/linear/kernel": np.eye(32, dtype="f"),
        "params/head/bias": np.zeros(32),
    }

    def loss(weights):
        outputs = model.forward(weights, pixels, jax.random.key(0))
        return (outputs.named["apis"] ** 3).sum(), outputs

    gradients, outputs = jax.jit(jax.grad(loss, has_aux=True))(weights)
    assert_close(outputs.named["apis"], pooled.detach())
    assert_close(outputs.measured["batch_stats/backbone/blocks.1.2.bn3/mean"], reference.blocks[1][2].bn3.running_mean)
    assert_close(
        gradients["params/backbone/conv_stem/kernel"], reference.conv_stem.weight.grad.permute(2, 3, 1, 0), 2e-3
    )


class Payload:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return self.marker.touch, ()


def test_wrong_weight_files_are_refused_and_run_no_code(googlenet, tmp_path, make_spec):
    arrays = {key: tensor.numpy() for key, tensor in googlenet.state_dict().items()}
    safetensors.numpy.save_file(arrays, tmp_path / "googlenet.safetensors")
    torch.save({"conv1.weight": Payload(tmp_path / "ran")}, tmp_path / "code.pth")
    (tmp_path / "text.pth").write_text(json.dumps({}))
    for file, message in {
        "googlenet.safetensors": "is not resnet50's",
        "code.pth": "plain tensors",
        "text.pth": "plain tensors",
        "absent.pth": "no weights file",
    }.items():
        spec = make_spec({"weights": str(tmp_path / file)}, backbone="resnet50", blocks=1, method="full")
        with pytest.raises(BackboneError, match=message):
            Classifier(spec, 1).pretrained()
    assert not (tmp_path / "ran").exists()
