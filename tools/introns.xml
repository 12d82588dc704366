<tool id="splicecombo_introns" name="SpliceCombo introns" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in a genome: pair donors with acceptors</description>
    <macros>
        <import>macros.xml</import>
        <token name="@FORMAT_NAME@">#echo {'tsv': 'a table', 'bed': 'BED arcs', 'gff3': 'GFF3', 'augustus': 'AUGUSTUS hints', 'genemark': 'GeneMark-ET hints', 'star': 'a list for STAR', 'hisat2': 'a list for HISAT2', 'minimap2': 'a list for minimap2'}[str($output_format)]#</token>
    </macros>
    <expand macro="about" operation="operation_0433"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
@LINK_GENOME@
#set $file = 'introns.out'
@SPLICECOMBO@ introns
--genome genome
--model @MODEL@
@SAVE_MODEL@
@REGIONS@
--format $output_format
#if str($min_probability)
    --min-probability $min_probability
#end if
@THREADS@
--output $file &&
## The token that keeps a scan's record knows its dataset by this name.
#set $sites = $introns
@KEEP_SITES@
    ]]></command>
    <expand macro="region_list"/>
    <inputs>
        <expand macro="model"/>
        <expand macro="genome"/>
        <expand macro="regions"/>
        <param name="output_format" argument="--format" type="select" label="Output format">
            <option value="tsv" selected="true">Table with exact probabilities, for SpliceCombo evaluate</option>
            <option value="bed">BED12 arcs for IGV and JBrowse</option>
            <option value="gff3">GFF3</option>
            <option value="augustus">Hints and their configuration for AUGUSTUS</option>
            <option value="genemark">Hints for GeneMark-ET</option>
            <option value="star">Junction list for STAR</option>
            <option value="hisat2">Junction list for HISAT2</option>
            <option value="minimap2">Junction list for minimap2</option>
        </param>
        <param argument="--min-probability" type="float" min="0" max="1" optional="true" label="Lowest probability to report" help="If empty, 0.1, or 0.5 for GeneMark-ET. Enter 0 to evaluate the model afterwards."/>
        <expand macro="save_model"/>
    </inputs>
    <outputs>
        <data name="introns" format="tabular" label="@JOB@: introns as @FORMAT_NAME@, from @MODEL_NAME@">
            <change_format>
                <when input="output_format" value="bed" format="bed12"/>
                <when input="output_format" value="gff3" format="gff3"/>
                <when input="output_format" value="augustus" format="gff"/>
                <when input="output_format" value="genemark" format="gff"/>
                <when input="output_format" value="star" format="interval"/>
                <when input="output_format" value="minimap2" format="bed"/>
            </change_format>
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
        <data name="augustus_config" format="txt" from_work_dir="introns.out.cfg" label="@JOB@: AUGUSTUS extrinsic configuration">
            <filter>output_format == 'augustus'</filter>
        </data>
        <expand macro="saved_model"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <expand macro="history_genome" file="test.fa.gz" ftype="fasta.gz"/>
            <expand macro="listed_regions" names="chr1_1953307:1-12000"/>
            <param name="min_probability" value="0.5"/>
            <output name="introns" ftype="tabular">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <has_line_matching expression="chr1_1953307\t4075\t4169\t\+\t[\d.]+\tGT-AG\t.*"/>
                    <not_has_text text="chr1_20700525"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <expand macro="cached_genome"/>
            <param name="output_format" value="augustus"/>
            <param name="save_model" value="true"/>
            <output name="introns" ftype="gff">
                <assert_contents>
                    <has_line_matching expression="chr1_\d+\tSpliceCombo\tintron\t.*\tsrc=S" min="600"/>
                </assert_contents>
            </output>
            <output name="augustus_config" ftype="txt">
                <assert_contents>
                    <has_line line="M RM S"/>
                </assert_contents>
            </output>
            <expand macro="archive_output" name="used_model" summary="Found [\d,]+ introns"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scans both strands and lists whole introns, each with the probability that its donor and its
acceptor are used together. Alternatives that share a site are listed side by side.

@MODEL_HELP@

**Outputs**

The *table* is zero-based and half-open. These are its first columns::

    contig  start  end   strand  probability  motif
    chr1    3913   3995  +       0.962        GT-AG

*BED12* has one base of each exon as its blocks, and 1000 times the probability as its score.
IGV and JBrowse can draw it as arcs.

*AUGUSTUS hints* come with an extrinsic configuration; give AUGUSTUS both. *GeneMark-ET hints*
have the probability as a percentage.

The *junction lists* are known junctions for an aligner, where a genome has no annotation yet.
    ]]></help>
    <expand macro="citations"/>
</tool>
