import torch

from undiagram.training.detector.averaging import averaged
from undiagram.training.detector.network import Detector
from undiagram.training.export import export_detector, import_detector
from undiagram.training.scenes import Scenes
from undiagram.weight_folders import DETECTOR, SHIPPED


def test_two_detectors_give_their_mean_with_new_statistics(pack, tmp_path):
    import_detector(SHIPPED / DETECTOR, changed := Detector())
    before = {name: tensor.clone() for name, tensor in changed.state_dict().items()}
    changed.state_dict()["down4.0.0.weight"].mul_(19)
    export_detector(changed, tmp_path)
    mean = averaged([SHIPPED / DETECTOR, tmp_path / DETECTOR], Scenes(pack), batches=1).state_dict()
    assert torch.allclose(mean["down4.0.0.weight"], 10 * before["down4.0.0.weight"], rtol=1e-4)
    assert torch.allclose(mean["head.weight"], before["head.weight"])
    assert mean["down4.0.1.running_var"].sum() > 10 * before["down4.0.1.running_var"].sum()
