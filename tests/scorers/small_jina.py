"""Stands in for jina-reranker-v3's code: its class layout, its `rerank`, and its silent cutting."""

import torch
from transformers import AutoTokenizer, Qwen3ForCausalLM


class Ranker(Qwen3ForCausalLM):
    def __init__(self, config):
        super().__init__(config)
        self.lm_head = torch.nn.Identity()
        self.post_init()

    @torch.no_grad()
    def rerank(self, query, documents, max_doc_length=2048, max_query_length=512):
        tokenizer = AutoTokenizer.from_pretrained(self.name_or_path, trust_remote_code=True)

        def embed(text, limit):
            ids = torch.tensor(tokenizer(text, add_special_tokens=False)["input_ids"][:limit])
            return self.model.embed_tokens(ids).float().sum(dim=0)

        asked = embed(query, max_query_length)
        scores = [torch.cosine_similarity(asked, embed(d, max_doc_length), 0) for d in documents]
        ranking = [{"index": i, "relevance_score": float(s)} for i, s in enumerate(scores)]
        return sorted(ranking, key=lambda entry: -entry["relevance_score"])
