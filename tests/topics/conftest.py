import numpy as np
import pandas as pd
import pytest

DEPARTMENTS = {
    "妇科": (["痛经", "盆腔炎", "子宫肌瘤"], "月经 白带 怀孕 卵巢 排卵 小腹 内分泌 避孕"),
    "骨科": (["骨折", "关节炎", "颈椎病"], "膝盖 石膏 韧带 扭伤 脚踝 骨头 拐杖 复位"),
    "眼科": (["近视", "白内障", "结膜炎"], "眼睛 视力 眼镜 模糊 流泪 角膜 瞳孔 散光"),
}


@pytest.fixture(scope="session")
def clinic():
    """Chinese posts to three departments, and a taxonomy of the departments and their diseases."""
    random, posts, nodes = np.random.default_rng(0), [], []
    for department, (diseases, words) in DEPARTMENTS.items():
        nodes += [(department, department, ""), *((disease, disease, department) for disease in diseases)]
        for number in range(30):
            text = "，".join(random.choice(words.split(), 8))
            posts.append((f"{department}{number}", f"{random.choice(diseases)}怎么办", text))
    return pd.DataFrame(posts, columns=["id", "title", "text"]), pd.DataFrame(
        nodes, columns=["id", "label", "parent"]
    )
